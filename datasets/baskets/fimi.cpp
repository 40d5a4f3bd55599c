#include "datasets/baskets/fimi.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "datasets/baskets/builder.hpp"
#include "datasets/text/fields.hpp"

namespace assay {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr u64 each_byte = 0x0101010101010101;
constexpr u32 unknown = ~u32{0};
/// Items named by smaller numbers are found without hashing.
constexpr size_t direct_limit = size_t{1} << 22;

/// The digits at the start of some text.
struct Digits {
  size_t count;  ///< 7 at most.
  size_t value;  ///< Meaningless if there are none.
};

/// Reads eight bytes at once, with no branch on the number's length.
Digits leading_digits(const char* text) {
  u64 word = 0;
  std::memcpy(&word, text, sizeof word);
  word ^= each_byte * '0';
  const u64 others = ((word + (each_byte * (0x80 - 10))) | word) & (each_byte * 0x80);
  const auto count = static_cast<size_t>(std::countr_zero(others | (u64{1} << 63))) / 8;
  word <<= (64 - (8 * count)) % 64;
  word = ((word * ((10 << 8) + 1)) >> 8) & 0x00ff00ff00ff00ff;
  word = ((word * ((100 << 16) + 1)) >> 16) & 0x0000ffff0000ffff;
  return {count, (word * ((u64{10000} << 32) + 1)) >> 32};
}

class FimiReader {
 public:
  explicit FimiReader(Lines& lines) : lines_(lines), builder_(lines.path()) {}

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
    if (padded_.size() < text.size() + sizeof(u64)) padded_.resize(text.size() + sizeof(u64));
    char* const end = std::ranges::copy(text, padded_.data()).out;
    *end = ' ';
    u32* const items = builder_.begin_basket((text.size() / 2) + 1);
    size_t count = 0;
    for (const char* at = padded_.data(); at < end; ++at) {
      const auto [digits, value] = leading_digits(at);
      const bool plain = digits > 0 && is_blank(at[digits]) && (*at != '0' || digits == 1);
      if (plain && value < direct_.size() && direct_[value] != unknown) [[likely]] {
        items[count++] = direct_[value];
        at += digits;
      } else if (!is_blank(*at)) {
        const std::string_view name(at, std::find_if<const char*>(at, end, is_blank));
        items[count++] = look_up(name, plain ? value : direct_limit);
        at += name.size();
      }
    }
    builder_.end_basket(count);
  }

  u32 look_up(std::string_view name, size_t value) {
    const u32 item = builder_.item(name, lines_.number());
    if (value < direct_limit) {
      if (value >= direct_.size()) direct_.resize(std::bit_ceil(value + 1), unknown);
      direct_[value] = item;
    }
    return item;
  }

  Lines& lines_;
  BasketBuilder builder_;
  std::string padded_;       ///< The line, a blank, and enough more to read a word anywhere.
  std::vector<u32> direct_;  ///< The item that each number names, if written with no leading 0.
};

}  // namespace

bool is_fimi_comment(std::string_view line) {
  line = trimmed(line);
  return line.starts_with('#') || line.starts_with('%') || line.starts_with('@');
}

Baskets read_fimi(Lines& lines, u64 first_line) { return FimiReader(lines).read(first_line); }

}  // namespace assay
