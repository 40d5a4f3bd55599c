#pragma once

#include <fmt/format.h>

#include <optional>

#include "bench/report/result_file.hpp"
#include "datasets/base/atomic_file.hpp"
#include "datasets/base/shares.hpp"

namespace assay {

inline constexpr Option findings_option{"json", "FILE", "write the findings; - is standard output"};

/// Where a command's text and JSON go, as `--json` says. Of several ranks, only the first writes.
class Output {
 public:
  explicit Output(std::optional<std::string> json_path) : path_(std::move(json_path)) {}

  /// Fails if the JSON could not be written, so call it before long work.
  void open() {
    if (job_ranks().index == 0 && path_ && path_ != "-" && !file_) file_.emplace(*path_);
  }

  /// The text goes to standard error if the JSON takes standard output.
  void write(const std::string& text, const Json& json) {
    if (job_ranks().index > 0) return;
    fmt::print(path_ == "-" ? stderr : stdout, "{}", text);
    if (path_ == "-") fmt::print("{}", to_text(json));
    open();
    if (!file_) return;
    file_->write(to_text(json));
    file_->commit();
  }

 private:
  std::optional<std::string> path_;
  std::optional<AtomicFile> file_;
};

}  // namespace assay
