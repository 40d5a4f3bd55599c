#pragma once

#include "bench/measure/contest.hpp"

namespace assay {

/// The cells of the flag matrix that the options ask for and this machine can run.
class MatrixCells {
 public:
  explicit MatrixCells(const Settings& settings);

  /// The .cpp and .cu units of each host row, or an impl's device rows; or each cell twice. The
  /// most trusted come first.
  [[nodiscard]] std::vector<Heat> heats(const std::string& algo, bool device,
                                        bool against_itself) const;
  /// What is left out, and why.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  std::vector<CellFile> cells_;
  std::vector<std::string> notes_;
};

}  // namespace assay
