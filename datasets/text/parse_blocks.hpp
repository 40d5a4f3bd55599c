#pragma once

#include <functional>

#include "datasets/text/text_file.hpp"

namespace assay {

/// One thread's part in reading a file. No two share a cache line.
class alignas(64) BlockParser {
 public:
  BlockParser() = default;
  BlockParser(const BlockParser&) = delete;
  BlockParser& operator=(const BlockParser&) = delete;
  virtual ~BlockParser() = default;

  /// Runs beside the other parsers.
  virtual void parse(const TextBlock& block) = 0;
  /// Adds what `parse` found to the result: one parser at a time, in the file's order.
  virtual void commit(const TextBlock& block) = 0;
};

/// Each thread reads a block, parses it and commits it, so reading, parsing and storing overlap,
/// and only a block for each thread is in memory. What comes out is the first fault in the file.
void parse_blocks(TextFile& file, const std::function<std::unique_ptr<BlockParser>()>& make_parser);

}  // namespace assay
