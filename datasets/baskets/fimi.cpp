#include "datasets/baskets/fimi.hpp"

#include <bit>
#include <cstring>

#include "datasets/base/fail.hpp"

namespace assay {
namespace {

constexpr u64 each_byte = 0x0101010101010101;
constexpr u32 unknown = ~u32{0};
/// Items named by smaller numbers are found without hashing.
constexpr size_t direct_limit = size_t{1} << 22;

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

class FimiParser final : public BasketParser {
 public:
  FimiParser(BasketBuilder& builder, u64 header_line, bool guessed)
      : BasketParser(builder), header_line_(header_line), guessed_(guessed) {}

  void parse(const TextBlock& block) override {
    for_each_record(block, [&](std::string_view record, u64 line) {
      if (line <= header_line_) return;
      line_ = line;
      if (is_fimi_comment(record)) {
        ++oddities_.skipped;
      } else {
        take_basket(record);
      }
    });
  }

 private:
  [[gnu::flatten]] void take_basket(std::string_view text) {
    u32* const items = begin_basket((text.size() / 2) + 1);
    size_t count = 0;
    size_t begin = 0;
    const auto end_name = [&](size_t end) {
      if (end > begin) items[count++] = number_of({text.data() + begin, end - begin});
      begin = end + 1;
    };
    for_each_mark(text, ' ', '\t', end_name);
    end_name(text.size());
    end_basket(count);
  }

  u32 number_of(std::string_view name) {
    const size_t value = plain_number(name);
    if (value < direct_.size() && direct_[value] != unknown) [[likely]]
      return direct_[value];
    return look_up(name, value);
  }

  [[gnu::noinline]] u32 look_up(std::string_view name, size_t value) {
    const u32 number = item(name, line_);
    if (guessed_ && number == checked_) refuse_delimiters(name);
    // The table grows no faster than the file is read.
    if (value < direct_limit && value < 1024 * (line_ + 16)) {
      if (value >= direct_.size()) direct_.resize(std::bit_ceil(value + 1), unknown);
      direct_[value] = number;
    }
    return number;
  }

  void refuse_delimiters(std::string_view name) {
    ++checked_;
    for (const Delimiter& delimiter : delimiters) {
      if (!name.contains(delimiter.mark)) continue;
      fail(Exit::usage,
           "{0}, line {1}: the first {2} comes late; say --delimiter {2} if it separates items, or "
           "else --format fimi",
           path(), line_, delimiter.name);
    }
  }

  u64 header_line_;
  u64 line_ = 0;
  bool guessed_;
  u32 checked_ = 0;          ///< Items whose names hold no delimiter.
  std::vector<u32> direct_;  ///< The item that each number names, if written with no leading 0.
};

}  // namespace

bool is_fimi_comment(std::string_view line) {
  return is_comment(line, false) || trimmed(line).starts_with('@');
}

void read_fimi(TextFile& file, u64 header_line, bool guessed, BasketBuilder& builder) {
  file.ignore_quotes();
  parse_blocks(file, [&] { return std::make_unique<FimiParser>(builder, header_line, guessed); });
}

}  // namespace assay
