// Compile commands among the lines of a log.
#pragma once

#include <functional>

#include "bench/flags/compile.hpp"

namespace assay::explain {

/// Follows a log's changes of folder and of nvcc's variables from line to line.
class CommandFinder {
 public:
  using Sink = std::function<void(Compile&&, const std::filesystem::path& folder)>;

  CommandFinder(const std::filesystem::path& folder, Sink sink)
      : home_(folder), standing_{{}, folder}, sink_(std::move(sink)) {}

  void enter(const std::filesystem::path& folder) { standing_.folder = folder; }

  /// Gives the sink each command in a line, whatever comes before it. False if none has a source.
  bool read_line(std::string_view line);
  bool read_words(const Words& words, bool windows, int depth = 0);

 private:
  bool take(Words command, const Surroundings& surroundings);
  void follow_make(std::string_view line);

  std::filesystem::path home_;
  Surroundings standing_;
  std::vector<std::filesystem::path> outer_;  ///< The folders that make will return to.
  Sink sink_;
  Words last_;  ///< The last command of nvcc.
  Surroundings around_last_;
};

/// Whether a command is written for Windows.
bool is_for_windows(std::string_view text);

}  // namespace assay::explain
