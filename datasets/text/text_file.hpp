#pragma once

#include <deque>

#include "datasets/base/ranks.hpp"
#include "datasets/io/input_file.hpp"
#include "datasets/text/block.hpp"

namespace assay {

/// A record, and the number of its first line.
struct NumberedLine {
  u64 number = 0;
  std::string text;
};

/// UTF-8 text with LF, CRLF or CR endings, in blocks of whole records that can be parsed apart.
class TextFile {
 public:
  explicit TextFile(InputFile input);

  /// The first 1,000 records that are not comments, or fewer if they are long, and the comments
  /// among them. `next` still gives them, even from a pipe.
  std::vector<NumberedLine> sample();
  /// From here on, a record is a line, whatever quotes it has.
  void ignore_quotes();
  /// Leaves out the records that begin outside this rank's run of the bytes.
  void keep_share(const Ranks& ranks);

  /// Replaces `block` with the next. False at the end.
  bool next(TextBlock& block);

  [[nodiscard]] const std::string& name() const { return input_.name(); }

 private:
  bool read_block(TextBlock& block);
  size_t end_block(TextBlock& block, std::string_view text);
  void trim_to_share(TextBlock& block) const;
  [[noreturn]] void refuse_long_record(std::string_view start);

  InputFile input_;
  std::deque<TextBlock> ahead_;  ///< Read for the sample.
  std::string rest_;             ///< Read, but in no block yet.
  size_t step_ = 64;             ///< It doubles with each block, so that a small file costs little.
  size_t offset_ = 0;
  u64 line_ = 1;
  bool quotes_count_ = true;
  bool ended_ = false;
  size_t share_begin_ = 0;
  size_t share_end_ = npos;
};

}  // namespace assay
