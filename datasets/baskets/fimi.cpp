#include "datasets/baskets/fimi.hpp"

#include <emmintrin.h>

#include <bit>
#include <cstring>

#include "datasets/base/fail.hpp"
#include "datasets/baskets/builder.hpp"
#include "datasets/text/fields.hpp"

namespace assay {
namespace {

constexpr u64 each_byte = 0x0101010101010101;
constexpr u32 unknown = ~u32{0};
/// Items named by smaller numbers are found without hashing.
constexpr size_t direct_limit = size_t{1} << 22;

constexpr size_t window = 64;

/// A bit for each blank among the `window` bytes at `text`.
u64 blank_bits(const char* text) {
  u64 bits = 0;
  for (size_t at = 0; at < window; at += 16) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(text + at));
    const __m128i blank = _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(' ')),
                                       _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\t')));
    bits |= static_cast<u64>(_mm_movemask_epi8(blank)) << at;
  }
  return bits;
}

/// The value of `name`, or `direct_limit` unless it is up to 8 digits with no leading 0. Reads
/// eight bytes at once, with no branch on the length.
size_t plain_number(std::string_view name) {
  if (name.size() > sizeof(u64)) return direct_limit;
  u64 word = 0;
  std::memcpy(&word, name.data(), sizeof word);
  const u64 leading_zero = (word & 0xff) == '0' ? name.size() - 1 : 0;
  word = (word ^ (each_byte * '0')) << (64 - (8 * name.size()));
  const u64 not_digits = ((word + (each_byte * (0x80 - 10))) | word) & (each_byte * 0x80);
  if ((not_digits | leading_zero) != 0) return direct_limit;
  word = ((word * ((10 << 8) + 1)) >> 8) & 0x00ff00ff00ff00ff;
  word = ((word * ((100 << 16) + 1)) >> 16) & 0x0000ffff0000ffff;
  return (word * ((u64{10000} << 32) + 1)) >> 32;
}

class FimiReader {
 public:
  FimiReader(Lines& lines, bool guessed)
      : lines_(lines), guessed_(guessed), builder_(lines.path()) {}

  Baskets read(u64 first_line) {
    while (const std::optional<std::string_view> line = lines_.next()) {
      const std::string_view text = trimmed(*line);
      if (text.empty() || lines_.number() < first_line) continue;
      if (is_fimi_comment(text)) {
        builder_.skip_line();
      } else {
        take_basket(text);
      }
    }
    return builder_.finish(first_line > 1 ? "format fimi, with a header" : "format fimi");
  }

 private:
  void take_basket(std::string_view text) {
    if (padded_.size() < text.size() + window + 8) padded_.resize(text.size() + window + 8);
    const char* const line = padded_.data();
    std::memcpy(padded_.data(), text.data(), text.size());
    padded_[text.size()] = ' ';
    u32* const items = builder_.begin_basket((text.size() / 2) + 1);
    size_t count = 0;
    size_t begin = 0;
    for (size_t base = 0; base <= text.size(); base += window) {
      const size_t beyond = window - 1 - lesser(window - 1, text.size() - base);
      for (u64 ends = blank_bits(line + base) << beyond >> beyond; ends != 0; ends &= ends - 1) {
        const size_t end = base + static_cast<size_t>(std::countr_zero(ends));
        if (end > begin) items[count++] = item({line + begin, end - begin});
        begin = end + 1;
      }
    }
    builder_.end_basket(count);
  }

  u32 item(std::string_view name) {
    const size_t value = plain_number(name);
    if (value < direct_.size() && direct_[value] != unknown) [[likely]]
      return direct_[value];
    return look_up(name, value);
  }

  [[gnu::noinline]] u32 look_up(std::string_view name, size_t value) {
    const u32 number = builder_.item(name, lines_.number());
    if (guessed_ && number == checked_) refuse_delimiters(name);
    if (value < direct_limit) {
      if (value >= direct_.size()) direct_.resize(std::bit_ceil(value + 1), unknown);
      direct_[value] = number;
    }
    return number;
  }

  void refuse_delimiters(std::string_view name) {
    ++checked_;
    for (const Delimiter& delimiter : delimiters) {
      if (name.find(delimiter.mark) == std::string_view::npos) continue;
      fail(Exit::usage,
           "{0}, line {1}: the first {2} comes late; say --delimiter {2} if it separates items, or "
           "else --format fimi",
           lines_.path(), lines_.number(), delimiter.name);
    }
  }

  Lines& lines_;
  bool guessed_;
  u32 checked_ = 0;  ///< Items whose names hold no delimiter.
  BasketBuilder builder_;
  std::string padded_;       ///< The line, a blank, and enough more to read a window anywhere.
  std::vector<u32> direct_;  ///< The item that each number names, if written with no leading 0.
};

}  // namespace

bool is_fimi_comment(std::string_view line) {
  line = trimmed(line);
  return line.starts_with('#') || line.starts_with('%') || line.starts_with('@');
}

Baskets read_fimi(Lines& lines, u64 first_line, bool guessed) {
  return FimiReader(lines, guessed).read(first_line);
}

}  // namespace assay
