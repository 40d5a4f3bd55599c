#include "tests/support/support.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <fstream>
#include <regex>

#include "bench/measure/machine.hpp"
#include "datasets/text/fields.hpp"

namespace assay::test {

namespace fs = std::filesystem;

std::string Scratch::write(const std::string& name, std::string_view content) const {
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

Words Scratch::names() const {
  Words found;
  for (const fs::path& entry : fs::directory_iterator(folder())) found.push_back(entry.filename());
  std::ranges::sort(found);
  return found;
}

fs::path build_folder() { return fs::read_symlink("/proc/self/exe").parent_path().parent_path(); }

std::string public_file(const std::string& name) {
  const char* folder = std::getenv("ASSAY_DATA");
  return folder == nullptr ? "" : fs::path(folder) / name;
}

std::vector<Words> csv_rows(const std::string& path) {
  std::vector<Words> rows;
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  std::vector<std::string_view> fields;
  while (std::getline(file, line)) {
    split(line, ',', fields);
    rows.emplace_back(fields.begin(), fields.end());
  }
  return rows;
}

Outcome bench(const Words& arguments, const std::string& prefix) {
  const Scratch scratch;
  const std::string command = fmt::format(
      "{} {} >{} 2>{}", prefix, join_words(Words{build_folder() / "bin/bench"} + arguments),
      join_words({scratch.path("out")}), join_words({scratch.path("err")}));
  // NOLINTNEXTLINE(cert-env33-c,*-command-processor): `prefix` is shell text
  const int status = std::system(command.c_str());
  return {WEXITSTATUS(status), read_file(scratch.path("out")), read_file(scratch.path("err"))};
}

std::vector<CellFile> CellTest::cells(const std::string& algo, const std::string& impl) {
  std::vector<CellFile> found = find_cells();
  std::erase_if(found, [&](const CellFile& cell) {
    return cell.algo != algo || (!impl.empty() && cell.impl != impl);
  });
  return found;
}

std::string CellTest::name(const testing::TestParamInfo<CellFile>& info) {
  const CellFile& cell = info.param;
  return std::regex_replace(
      fmt::format("{} {} {} {}", cell.backend, cell.impl, cell.unit, cell.flags), std::regex("\\W"),
      "_");
}

void CellTest::SetUp() {
  const auto reason = GetParam().backend == "gpu" ? why_no_gpu() : std::nullopt;
  if (reason) GTEST_SKIP() << *reason;
  if (const auto feature = GetParam().missing_feature()) GTEST_SKIP() << "no " << *feature;
}

std::vector<std::byte> run_cell(const CellFile& cell, std::span<const ConstBytes> inputs,
                                size_t answer_size, Bytes evidence, int threads) {
  Progress progress;
  const auto made = load_module(cell.module).make_cell({inputs, threads, 0, &progress});
  const auto run = [&](Bytes record) {
    std::vector answer(answer_size, std::byte{0xff});
    made->upload();
    made->arrange();
    made->compute(record);
    made->download(answer);
    made->deliver(answer);
    return answer;
  };
  std::vector<std::byte> answer = run(evidence);
  const bool same = run({}) == answer;
  EXPECT_TRUE(same || cell.impl != "tuned") << "a second run gave another answer";
  return answer;
}

}  // namespace assay::test
