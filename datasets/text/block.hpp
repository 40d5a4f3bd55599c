// A run of a text file's records: its lines, joined where a quoted field spans them.
#pragma once

#include <emmintrin.h>

#include <bit>
#include <vector>

#include "datasets/base/portable.hpp"
#include "datasets/text/fields.hpp"

namespace assay {

/// So many bytes may be read past the end of any text in a block.
inline constexpr size_t block_padding = 64;

struct TextBlock {
  std::vector<char> buffer;
  std::string_view text;  ///< In `buffer`, and ending in a newline.
  u64 first_line = 1;
  size_t offset = 0;  ///< Of `text` in the file.
  double part = 0;    ///< How much of the file, or of a share, ends here; 0 if unknown.
  bool quotes = false;
  bool joined = false;  ///< Some record spans lines.
};

/// Gives `take` the place of each `one` or `other` in `text`, which lies in a block. Unlike a loop
/// over bytes, it has no branch on the distance between them.
template <class Take>
void for_each_mark(std::string_view text, char one, char other, Take take) {
  for (size_t base = 0; base < text.size(); base += block_padding) {
    u64 marks = 0;
    for (size_t at = 0; at < block_padding; at += sizeof(__m128i)) {
      const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(&text[base] + at));
      const __m128i found = _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(one)),
                                         _mm_cmpeq_epi8(bytes, _mm_set1_epi8(other)));
      marks |= static_cast<u64>(_mm_movemask_epi8(found)) << at;
    }
    const size_t beyond = block_padding - lesser(block_padding, text.size() - base);
    for (marks = marks << beyond >> beyond; marks != 0; marks &= marks - 1) {
      take(base + static_cast<size_t>(std::countr_zero(marks)));
    }
  }
}

/// The newline that ends the record at `begin`, or npos. Adds those within it to `inner_lines`.
size_t record_end(std::string_view text, size_t begin, u64& inner_lines);

/// Gives `take` each record that is not blank, without its ending, and the number of its first
/// line.
template <class Take>
void for_each_record(const TextBlock& block, Take take) {
  const std::string_view text = block.text;
  u64 line = block.first_line;
  for (size_t begin = 0; begin < text.size(); ++line) {
    const u64 first = line;
    const size_t end = block.joined ? record_end(text, begin, line) : text.find('\n', begin);
    std::string_view record(&text[begin], end - begin);
    while (record.ends_with('\r')) record.remove_suffix(1);
    if (!trimmed(record).empty()) take(record, first);
    begin = end + 1;
  }
}

/// As `split`, but quicker, for a record that lies in a block. `quotes` is whether the block has
/// any.
bool split_in_block(std::string_view record, char delimiter, bool quotes, Fields& fields);

}  // namespace assay
