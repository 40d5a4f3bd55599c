// Wrong, crashing and hanging kernels, through the command line.
#include <fmt/format.h>

#include "tests/support/support.hpp"

namespace assay::test {
namespace {

Outcome run_with(const std::string& fault, const Words& more = {}, const std::string& before = "") {
  const Words words{"--algo", "kmeans", "--backend", "cpu",       "--impl",
                    "all",    "--n",    "500",       "--k",       "12",
                    "--dims", "3",      "--data",    "uniform",   "--iterations",
                    "6",      "--init", "first",     "--repeats", "12"};
  return bench(words + more, fmt::format("ASSAY_FAULT={} ASSAY_CELLS='{}' {}", fault,
                                         (build_folder() / "faulty-cells").string(), before));
}

TEST(FaultyCell, IsSoundWithoutAFault) {
  const Outcome outcome = run_with("none", {"--json", "-"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.rows().at(0).at("status"), "exact");
}

using Fault = std::pair<const char*, const char*>;
class Faults : public testing::TestWithParam<Fault> {};
INSTANTIATE_TEST_SUITE_P(
    Kernels, Faults,
    testing::Values(Fault{"nothing", "not below k"}, Fault{"nan", "not a usable number"},
                    Fault{"one_label", "row 8"}, Fault{"one_ulp", "the mean is"},
                    Fault{"last_row_unsummed", "the mean is"},
                    Fault{"last_label_unwritten", "not below k"}, Fault{"stops_early", "round "},
                    Fault{"claims_convergence", "converged"}, Fault{"inertia", "inertia"},
                    Fault{"wrong_on_tenth", "repeat 10"}, Fault{"throw_on_tenth", "a late failure"},
                    Fault{"crash", "Aborted"}, Fault{"exit", "without a report"},
                    Fault{"hang", "no progress"}),
    [](const auto& fault) { return fault.param.first; });

TEST_P(Faults, FailTheirRowAndNoOther) {
  const auto [fault, reason] = GetParam();
  const Outcome outcome =
      run_with(fault, {"--json", "-", "--timeout", fault == std::string("hang") ? "2" : "600"});
  EXPECT_EQ(outcome.status, 1);
  const Json rows = outcome.rows();
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows[0].at("status"), "failed");
  EXPECT_EQ(rows[0].at("verified"), false);
  EXPECT_FALSE(rows[0].contains("seconds"));
  EXPECT_THAT(rows[0].at("reason").get<std::string>(), HasSubstr(reason));
  EXPECT_EQ(rows[1].at("verified"), true);
}

TEST(Interruption, ASignalLeavesTheEarlierFileAndNoWorker) {
  for (const char* signal : {"INT", "KILL"}) {
    const Scratch scratch;
    const std::string file = scratch.write("result.json", "earlier");
    // A worker would hold standard error open, and `cat` would then not end.
    const std::string watched = fmt::format(
        R"(sh -c 'timeout --foreground -s {} 1 "$@" 2>&1 | timeout 60 cat' sh)", signal);
    EXPECT_EQ(run_with("hang", {"--json", file}, watched).status, 0) << signal;
    EXPECT_EQ(read_file(file), "earlier");
    EXPECT_EQ(scratch.names(), Words{"result.json"});
  }
}

TEST(Interruption, AWriteThatFailsMidwayLeavesTheEarlierFile) {
  const Scratch scratch;
  const std::string file = scratch.write("result.tex", "earlier");
  const std::string results = ASSAY_SAMPLES "/../../tests/report/schema-1.json";
  const Outcome outcome = bench({"report", results, "--format", "latex", "--output", file},
                                "trap '' XFSZ; ulimit -f 1;");
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  EXPECT_EQ(read_file(file), "earlier");
  EXPECT_EQ(scratch.names(), Words{"result.tex"});
}

TEST(Interruption, AFullDiskIsAnError) {
  const Outcome outcome = run_with("none", {"--json", "/dev/full"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("No space left"));
}

}  // namespace
}  // namespace assay::test
