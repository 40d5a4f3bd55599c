#pragma once

#include <fmt/format.h>

#include <optional>

#include "bench/report/result_file.hpp"
#include "datasets/base/atomic_file.hpp"

namespace assay {

/// Where a command's text and its --json go. A file that cannot be written fails at once.
class Answer {
 public:
  static constexpr Option option{"json", "FILE", "write the findings; - is standard output"};

  explicit Answer(const Settings& settings) : piped_(settings.text("json") == "-") {
    if (const auto path = settings.text("json"); path && !piped_) file_.emplace(*path);
  }

  void give(const std::string& text, const Json& json) {
    fmt::print(piped_ ? stderr : stdout, "{}", text);
    if (piped_) fmt::print("{}", to_text(json));
    if (!file_) return;
    file_->write(to_text(json));
    file_->commit();
  }

 private:
  bool piped_;
  std::optional<AtomicFile> file_;
};

}  // namespace assay
