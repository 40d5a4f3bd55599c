#include <random>

#include "bench/measure/cells.hpp"
#include "bench/report/matrix_tables.hpp"
#include "bench/report/ratio.hpp"
#include "tests/support/support.hpp"

namespace assay::test {
namespace {

using testing::ContainsRegex;

Outcome small_matrix(const Words& arguments) {
  return bench(Words{"matrix", "--rounds", "3", "--rows", "200", "--threads", "1"} + arguments,
               "ASSAY_CELLS=" + join_words({build_folder() / "small-matrix"}));
}

TEST(Matrix, FindsIdenticalCodeAtEqualFlagsAndRecordsWhatEachCellSaw) {
  const Outcome run = small_matrix({"--json", "-"});
  ASSERT_EQ(run.status, 0) << run.err;
  const Json rows = run.rows();
  for (const Json& row : rows) {
    const Json& cell = row.at("cell");
    const bool optimised = cell.value("flags", "").starts_with("O3");
    for (const char* key : {"optimised", "ndebug", "openmp"})
      EXPECT_EQ(cell["seen"][key], optimised);
    EXPECT_EQ(cell.value("host_command", "").contains(" -O3 "), optimised);
    EXPECT_THAT(cell.value("host_command", ""), testing::Not(HasSubstr("nvcc")));
    EXPECT_THAT(cell["seen"].value("compiler", ""), ContainsRegex("[0-9]+\\.[0-9]"));
    EXPECT_GT(cell.at("compile_seconds"), 0);
    EXPECT_GE(row["seconds"]["compute"]["samples"].size(), 3);
    for (const Json& other : rows) {
      EXPECT_EQ(other["cell"]["code_hash"] == cell["code_hash"],
                other["cell"]["flags"] == cell["flags"]);
    }
  }
  if (rows.size() >= 4) {  // With a CUDA toolkit.
    EXPECT_THAT(run.err, ContainsRegex("O3(-[^ ]+)? +identical code"));
  }
}

TEST(Matrix, TakesARowUnderEachCompilerWhereARunTakesTheProjects) {
  const size_t all = small_matrix({"--json", "-"}).rows().size();
  EXPECT_EQ(2 * small_matrix({"--flags", "O3", "--json", "-"}).rows().size(), all);
  const auto best =
      best_cell(find_cells(build_folder() / "small-matrix"), "kmeans", "cpu", "plain");
  EXPECT_EQ(best.value_or(CellFile()).module.stem(), "kmeans.cpu.plain.cpp.O3");
}

TEST(Matrix, SetsEachCellAgainstItself) {
  const Json file = Json::parse(small_matrix({"--aa", "--flags", "O3", "--json", "-"}).out);
  const Json& pairs = file["matrix"][0]["pairs"];
  EXPECT_EQ(2 * pairs.size(), file["results"].size());
  for (const Json& pair : pairs) {
    EXPECT_EQ(file["results"][pair["base"].get<size_t>()]["cell"],
              file["results"][pair["other"].get<size_t>()]["cell"]);
  }
}

TEST(Matrix, SaysWhatIsMissing) {
  const Scratch scratch;
  const std::string cells = "ASSAY_CELLS=" + scratch.path("");
  const Outcome none = bench({"matrix"}, cells);
  EXPECT_EQ(none.status, 3);
  EXPECT_THAT(none.err, HasSubstr("`scripts/bench matrix` builds them"));
  EXPECT_THAT(small_matrix({"--flags", "O7"}).err, ContainsRegex("have O3, .*default"));
  EXPECT_THAT(small_matrix({"--k", "3"}).err, HasSubstr("needs --algo"));

  const auto source = build_folder() / "small-matrix/kmeans.cpu.plain.cpp.O3";
  Json manifest = Json::parse(read_file(source.string() + ".json"));
  std::filesystem::copy(source.string() + ".so", scratch.path("here.so"));
  std::ignore = scratch.write("here.json", manifest.dump());
  manifest.update({{"flags", "future"}, {"needs", "avx2048"}});
  std::ignore = scratch.write("later.json", manifest.dump());
  std::ignore = scratch.write("cells", "here\nlater\nunbuilt\n");
  const Outcome some = bench({"matrix", "--rounds", "3", "--rows", "200"}, cells);
  EXPECT_EQ(some.status, 0);
  EXPECT_THAT(some.out, HasSubstr("1 cells are missing, such as unbuilt"));
  EXPECT_THAT(some.out, HasSubstr("skipped the row future: this processor lacks avx2048"));
}

TEST(Matrix, KeepsAFailedCellAndTimesTheRest) {
  const Outcome run =
      bench({"matrix", "--rounds", "3", "--rows", "200"},
            "ASSAY_FAULT=crash ASSAY_CELLS=" + join_words({build_folder() / "faulty-cells"}));
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, ContainsRegex("O3 +failed"));
  EXPECT_THAT(run.out, ContainsRegex("O3 +[0-9.]+ [mu]s"));
}

TEST(Matrix, ReportNamesTheCauseAndSharesOutTheSpread) {
  Json rows = Json::array();
  Json pairs = Json::array();
  const auto add = [&](const char* flags, double cpp, double cu, const char* answer) {
    pairs.push_back({{"base", rows.size()},
                     {"other", rows.size() + 1},
                     {"ratio", cu / cpp},
                     {"same_code", cpp == cu},
                     {"same_speed", cpp == cu}});
    if (cpp != cu) pairs.back()["functions"] = {"Eigen::gebp"};
    for (const auto& [unit, seconds] : {std::pair{"cpp", cpp}, {"cu", cu}}) {
      rows.push_back({{"backend", "cpu"},
                      {"impl", "library"},
                      {"status", "approximate"},
                      {"verified", true},
                      {"workload", Json::object()},
                      {"answer", answer},
                      {"seconds", {{"compute", {{"median", seconds}}}}},
                      {"cell",
                       {{"unit", unit},
                        {"flags", flags},
                        {"compile_seconds", 1},
                        {"seen", {{"eigen_simd", seconds == cpp}}}}}});
    }
  };
  add("default", 32, 32, "other");
  add("O3", 1, 4, "usual");
  const Json study{{"notes", {"made up"}}, {"rows", {0, 1, 2, 3}}, {"pairs", pairs}};
  const std::string text = matrix_report({{"notes", Json::array()},
                                          {"machine", {{"cpu", ""}}},
                                          {"results", rows},
                                          {"matrix", {study}}});
  EXPECT_THAT(text, ContainsRegex("O3 +different code and speed +1.00 s +4.00 s +4.00"));
  EXPECT_THAT(text, HasSubstr("O3: Eigen turns its SIMD off"));
  EXPECT_THAT(text, HasSubstr("differs most in Eigen::gebp"));
  // In powers of two, the rows' middles are 5 and 1, and one row's units are 2 apart: 16 to 2.
  EXPECT_THAT(text, HasSubstr("88.9% is due to the flags (up to 16.0x) and 11.1% to the unit"));
  EXPECT_THAT(text, HasSubstr("The flags make 32.0x, and the unit 0.25x"));
  EXPECT_THAT(text, HasSubstr("default .cpp, default .cu: the answer is not that of O3"));
}

TEST(Ratio, IntervalsHoldTheirRiskAndFindARealGapThroughOutliers) {
  std::mt19937 random(1);  // NOLINT(cert-msc*,*-generator-seed): the test must repeat
  std::lognormal_distribution noise(0.0, 0.05);
  const auto times = [&](double scale) {
    std::vector<double> samples(10);
    for (double& sample : samples) sample = scale * noise(random) * (random() % 30 == 0 ? 3 : 1);
    return samples;
  };
  int missed = 0;
  int found = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const Ratio ratio = paired_ratio(times(1.3), times(1), 0.05);
    missed += ratio.low > 1.3 || ratio.high < 1.3 ? 1 : 0;
    found += ratio.differs() ? 1 : 0;
  }
  EXPECT_LT(missed, 130);
  EXPECT_GT(found, 1900);
  EXPECT_TRUE((Ratio{1.02, 0.7, 1.5}.unclear()));
  EXPECT_FALSE((Ratio{1.02, 0.9, 1.15}.unclear()));
  const std::vector<double> zeros(3);
  EXPECT_EQ(paired_ratio(zeros, zeros, 0.05).high, 1);
}

}  // namespace
}  // namespace assay::test
