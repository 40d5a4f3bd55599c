#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "bench/measure/cells.hpp"
#include "bench/toolchain/command.hpp"
#include "bench/toolchain/scratch_folder.hpp"
#include "datasets/base/read_file.hpp"

namespace assay::test {

using testing::HasSubstr;

class Scratch : public ScratchFolder {
 public:
  /// Returns the file's path.
  [[nodiscard]] std::string write(const std::string& name, std::string_view content) const;
  [[nodiscard]] Words names() const;
};

std::filesystem::path build_folder();

/// A file of the public data, or "" if $ASSAY_DATA does not name its folder.
std::string public_file(const std::string& name);
/// The rows of a CSV file after its header.
std::vector<Words> csv_rows(const std::string& path);

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;

  /// The rows of a run with `--json -`.
  [[nodiscard]] Json rows() const { return Json::parse(out).at("results"); }
};

/// Runs the built `bench`, after `prefix`: shell text such as "NAME=value" or "ulimit -f 1;".
Outcome bench(const Words& arguments, const std::string& prefix = "");

/// A test for each built cell of an algorithm. It skips those that cannot run here.
class CellTest : public testing::TestWithParam<CellFile> {
 public:
  static std::vector<CellFile> cells(const std::string& algo, const std::string& impl = "");
  static std::string name(const testing::TestParamInfo<CellFile>& info);

 protected:
  void SetUp() override;
};

/// Runs a cell in this process: once for `evidence`, and again to show that nothing carries over.
std::vector<std::byte> run_cell(const CellFile& cell, std::span<const ConstBytes> inputs,
                                size_t answer_size, Bytes evidence, int threads);

}  // namespace assay::test

namespace assay {
inline std::ostream& operator<<(std::ostream& out, const CellFile& cell) {
  return out << cell.module.filename();
}
}  // namespace assay
