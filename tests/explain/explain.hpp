#pragma once

#include "bench/measure/cells.hpp"
#include "bench/toolchain/process.hpp"
#include "tests/support/support.hpp"

namespace assay::test {

/// The path of one of the programs in tests/explain/programs.
inline std::string program(const std::string& name) {
  return std::filesystem::absolute(ASSAY_SAMPLES).parent_path().parent_path() /
         "tests/explain/programs" / name;
}

/// Tells nvcc to use the host compiler of our .cu cells, as it may refuse the default one. False
/// if there is no nvcc, or no such cell.
inline bool prepare_nvcc() {
  const auto cell = best_cell(find_cells(), "vector", "gpu", "plain");
  if (!cell || !find_program("nvcc")) return false;
  const Words command = split_words(Json::parse(cell->build).at("command").get<std::string>());
  return setenv("NVCC_CCBIN", std::next(std::ranges::find(command, "-ccbin"))->c_str(), 1) == 0;
}

/// What `bench explain` finds.
inline Json explained(const Words& arguments, const std::string& prefix = "") {
  const Outcome outcome = bench(Words{"explain", "--json", "-"} + arguments, prefix);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return Json::parse(outcome.out);
}

/// Each cause's flag, or else its symbol.
inline Words blamed(const Json& found) {
  Words names;
  for (const Json& cause : found.at("causes"))
    names.push_back(cause.value("flag", cause.value("symbol", "")));
  return names;
}

inline std::string about_cause(const Json& found, size_t index, const char* key = "text") {
  return found.at("causes").at(index).at(key);
}

/// Builds a libcuda.so.1 in `scratch` with that card or, for 0, none. Returns the words that make
/// it the driver.
inline std::string with_driver(const Scratch& scratch, int version, int card, int status = 0) {
  const std::string source = scratch.write(
      "driver.c", fmt::format(R"(
    int cuInit(unsigned flags) {{ return {}; }}
    int cuDriverGetVersion(int* version) {{ *version = {}; return 0; }}
    int cuDeviceGetCount(int* count) {{ *count = {}; return 0; }}
    int cuDeviceGetName(char* name) {{ *name = 'X'; return 0; }}
    int cuDeviceGetAttribute(int* value, int which) {{ *value = which == 75 ? {} : {}; return 0; }}
  )",
                              status, version, card > 0 ? 1 : 0, card / 10, card % 10));
  run_tool({"gcc", "-shared", "-fPIC", source, "-o", scratch.path("libcuda.so.1")});
  return "LD_LIBRARY_PATH=" + scratch.folder().string();
}

}  // namespace assay::test
