// Writes families of sets as lines of text, in bounded memory.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstring>
#include <mutex>
#include <vector>

#include "algorithms/itemsets/tally.hpp"
#include "datasets/base/write_all.hpp"

namespace assay::itemsets {

/// Text is copied in whole blocks of this size, so what holds it is padded by as much.
inline constexpr size_t text_block = 32;

/// One for each thread. A line is a head, labels, and an end that replaces the last separator. The
/// sets of a family share one line that grows and shrinks, so each costs one copy.
class Lister {
 public:
  Lister(const Input& input, int descriptor, std::mutex& turn)
      : input_(&input), descriptor_(descriptor), turn_(&turn) {}

  void list(std::span<const u32> path, u32 support) {
    size_t longest = 4 * text_block;
    for (const u32 entry : path) longest += label(entry & ~optional_bit).size();
    if (line_.size() < longest) {
      line_.resize(2 * longest);
      text_.resize(flush_size + (2 * longest));
    }
    size_t size = start_line(support);
    optional_.clear();
    for (const u32 entry : path) {
      if ((entry & optional_bit) != 0) {
        optional_.push_back(label(entry ^ optional_bit));
      } else {
        size += copy(&line_[size], label(entry));
      }
    }
    const size_t length = path.size() - optional_.size();
    if (length > 0) end_line(size);
    extend(size, 0, input_->max_length - length);
  }

  void flush() {
    if (used_ == 0) return;
    const std::scoped_lock lock(*turn_);
    write_all(descriptor_, {text_.data(), std::exchange(used_, 0)}, "the output");
  }

 private:
  static constexpr size_t flush_size = size_t{256} << 10;

  [[nodiscard]] std::string_view label(u32 item) const {
    return {input_->labels + input_->label_starts[item],
            input_->labels + input_->label_starts[item + 1]};
  }

  static size_t copy(char* to, std::string_view text) {
    for (size_t at = 0; at < text.size(); at += text_block) {
      std::memcpy(to + at, text.data() + at, text_block);
    }
    return text.size();
  }

  /// Sets the head and the end, and returns the size of the head.
  size_t start_line(u32 support) {
    const auto put = [](char* at, std::string_view text) {
      return std::copy(text.begin(), text.end(), at);
    };
    const auto number = [](char* at, auto value) {
      return std::to_chars(at, at + text_block - 4, value).ptr;
    };
    char* head = line_.data();
    char* end = end_.data();
    if (input_->csv) {
      head = put(number(head, support), ",");
      head = put(number(head, static_cast<double>(support) / input_->n), ",\"[");
      end = put(end, "]\"\n");
    } else {
      end = put(number(put(end, " ("), support), ")\n");
    }
    end_size_ = static_cast<size_t>(end - end_.data());
    return static_cast<size_t>(head - line_.data());
  }

  void end_line(size_t size) {
    char* at = &text_[used_];
    copy(at, {line_.data(), size});
    std::memcpy(at + size - 1, end_.data(), text_block / 2);
    used_ += size - 1 + end_size_;
    if (used_ >= flush_size) flush();
  }

  // NOLINTNEXTLINE(misc-no-recursion): as deep as the logarithm of the count
  void extend(size_t size, size_t first, size_t room) {
    if (room == 0) return;
    for (size_t i = first; i < optional_.size(); ++i) {
      const size_t longer = size + copy(&line_[size], optional_[i]);
      end_line(longer);
      if (i + 1 < optional_.size()) extend(longer, i + 1, room - 1);
    }
  }

  const Input* input_;
  int descriptor_;
  std::mutex* turn_;
  std::vector<std::string_view> optional_;
  std::vector<char> line_;
  std::array<char, text_block> end_{};
  size_t end_size_ = 0;
  std::vector<char> text_;
  size_t used_ = 0;
};

}  // namespace assay::itemsets
