#include "datasets/text/text_file.hpp"

#include "datasets/base/multiversion.hpp"
#include "datasets/base/resources.hpp"
#include "datasets/base/stopwatch.hpp"
#include "datasets/text/refusals.hpp"

namespace assay {
namespace {

/// A block and the values parsed from it stay in a core's own cache.
constexpr size_t block_bytes = size_t{1} << 18;
constexpr size_t longest_record = size_t{16} << 20;
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

struct Survey {
  u64 newlines = 0;
  bool quotes = false;
  bool bare_return = false;
};

/// One vectorised pass, which reads one byte past `text`.
Survey survey(std::string_view text) {
  constexpr size_t run = 4096;
  Survey found;
  for (size_t base = 0; base < text.size(); base += run) {
    const char* const bytes = text.data() + base;
    const size_t count = lesser(run, text.size() - base);
    u16 newlines = 0;
    u8 quotes = 0;
    u8 returns = 0;
#pragma omp simd reduction(+ : newlines) reduction(| : quotes, returns)
    for (size_t i = 0; i < count; ++i) {
      newlines = static_cast<u16>(newlines + static_cast<u16>(bytes[i] == '\n'));
      quotes |= static_cast<u8>(bytes[i] == '"');
      returns |= static_cast<u8>(static_cast<u8>(bytes[i] == '\r') &
                                 static_cast<u8>(bytes[i + 1] != '\n'));
    }
    found = {found.newlines + newlines, found.quotes || quotes != 0,
             found.bare_return || returns != 0};
  }
  return found;
}

/// Leaves the CRs that lead up to an LF, or to the end of `text`, after which one may come.
void returns_to_newlines(std::span<char> text) {
  bool ending = true;
  for (size_t at = text.size(); at-- > 0;) {
    if (text[at] != '\r') {
      ending = text[at] == '\n';
    } else if (!ending) {
      text[at] = '\n';
    }
  }
}

u64 lines_in(std::string_view text) {
  return multiversion([&] { return survey(text); }).newlines;
}

/// Of the text, once it is inflated.
size_t whole_size(const std::string& path) {
  InputFile file(path);
  if (const std::optional<Region> rest = file.rest()) return rest->size;
  std::vector<char> buffer(block_bytes);
  size_t size = 0;
  while (const size_t count = file.read(buffer)) size += count;
  return size;
}

}  // namespace

TextFile::TextFile(InputFile input) : input_(std::move(input)), rest_(byte_order_mark) {
  rest_.resize(input_.read_text(rest_));
  if (rest_ == byte_order_mark) rest_.clear();
}

std::vector<NumberedLine> TextFile::sample() {
  std::vector<NumberedLine> sample;
  size_t rows = 0;
  size_t bytes = 0;
  const auto wanted = [&] { return rows < 1000 && (rows < 10 || bytes < (size_t{1} << 18)); };
  TextBlock block;
  for (size_t held = 0; wanted() && held < 2 * longest_record && read_block(block);) {
    const size_t before = sample.size();
    for_each_record(block, [&](std::string_view record, u64 line) {
      const bool comment = is_comment(record, false);
      if (!wanted() || (comment && sample.size() - rows >= 100'000)) return;
      sample.push_back({line, std::string(record)});
      rows += comment ? 0 : 1;
      bytes += comment ? 0 : record.size();
    });
    if (sample.size() == before && block.text.find_first_not_of(" \t\r\n") == npos) continue;
    held += block.buffer.size();
    ahead_.push_back(std::exchange(block, {}));
  }
  return sample;
}

void TextFile::ignore_quotes() {
  quotes_count_ = false;
  for (TextBlock& block : ahead_) block.joined = false;
}

void TextFile::keep_share(const Ranks& ranks) {
  if (ranks.count == 1) return;
  const size_t share = ceil_div(whole_size(name()), ranks.count);
  share_begin_ = ranks.index * share;
  share_end_ = share_begin_ + share;
}

bool TextFile::next(TextBlock& block) {
  block.text = {};
  while (block.text.empty()) {
    if (!ahead_.empty()) {
      block = std::move(ahead_.front());
      ahead_.pop_front();
    } else if (offset_ >= share_end_ || !read_block(block)) {
      return false;
    }
    if (share_end_ != npos) trim_to_share(block);
  }
  return true;
}

bool TextFile::read_block(TextBlock& block) {
  size_t end = 0;
  while (end == 0) {
    if (ended_) {
      if (rest_.empty()) return false;
      refuse_open_quote(name(), line_);
    }
    if (rest_.size() > longest_record) refuse_long_record(rest_);
    const size_t more = lesser(greater(step_, rest_.size()), longest_record + 1 - rest_.size());
    step_ = lesser(2 * step_, block_bytes);
    block.buffer.resize(greater(block.buffer.size(), rest_.size() + more + 1 + block_padding));
    char* const bytes = block.buffer.data();
    size_t size = rest_.copy(bytes, rest_.size());
    const size_t count = input_.read_text({bytes + size, more});
    ended_ = count < more;
    size += count;
    bytes[size] = '\n';
    const std::string_view text(bytes, size + (ended_ ? 1 : 0));
    end = end_block(block, text);
    rest_ = text.substr(end);
  }
  return true;
}

/// Makes `block` the whole records in `text`, and returns their size.
size_t TextFile::end_block(TextBlock& block, std::string_view text) {
  const std::string_view given = text.substr(0, text.size() - (ended_ ? 1 : 0));
  Survey found = multiversion([&] { return survey(given); });
  if (found.bare_return) {
    returns_to_newlines(std::span(block.buffer).first(given.size()));
    found = multiversion([&] { return survey(given); });
  }
  size_t end = 0;
  u64 inner_lines = 0;
  if (found.quotes && quotes_count_) {
    for (size_t at = 0; (at = record_end(text, end, inner_lines)) != npos;) end = at + 1;
  } else if (found.newlines > 0 || ended_) {
    end = text.rfind('\n') + 1;
  }
  block.text = text.substr(0, end);
  block.first_line = line_;
  block.offset = offset_;
  block.part = input_.part_read();
  block.quotes = found.quotes;
  block.joined = inner_lines > 0;
  line_ += found.newlines + (ended_ ? 1 : 0) - lines_in(text.substr(end));
  offset_ += end;
  return end;
}

void TextFile::trim_to_share(TextBlock& block) const {
  const auto first_record_from = [&](size_t offset) {
    if (offset >= block.offset + block.text.size()) return block.text.size();
    size_t at = 0;
    for (u64 inner = 0; block.offset + at < offset;) at = record_end(block.text, at, inner) + 1;
    return at;
  };
  const size_t begin = first_record_from(share_begin_);
  const size_t end = first_record_from(share_end_);
  if (begin < end) {
    block.first_line += lines_in(block.text.substr(0, begin));
    block.part = static_cast<double>(block.offset + end - share_begin_) /
                 static_cast<double>(share_end_ - share_begin_);
  }
  block.text = block.text.substr(begin, end - begin);
}

void TextFile::refuse_long_record(std::string_view start) {
  if (start.contains('\n')) refuse_open_quote(name(), line_);
  // Read on to give its length, but not for long.
  std::string more(block_bytes, '\0');
  size_t size = start.size();
  size_t count = more.size();
  for (const Stopwatch watch; count == more.size() && watch.seconds() < 0.5; size += count) {
    count = input_.read(more);
    count = lesser(count, more.find('\n'));
  }
  fail(Exit::limit, "{}, line {} has {}{}; the limit for a line is {} MiB", name(), line_,
       count == more.size() ? "over " : "", format_bytes(static_cast<double>(size)),
       longest_record >> 20);
}

}  // namespace assay
