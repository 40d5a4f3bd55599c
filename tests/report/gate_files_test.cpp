// `bench compare` on result files.
#include <random>

#include "bench/gate/finding.hpp"
#include "tests/report/invented.hpp"

namespace assay::test {
namespace {

/// Six cases on each backend.
Json gate_file() {
  std::vector<Json> rows;
  for (int n = 1; n <= 6; ++n) {
    rows.push_back(invented_row("cpu", n, 1));
    rows.push_back(invented_row("gpu", n, 1, 1));
  }
  return invented_file(rows);
}

Outcome gate_on(const Json& after, const Words& more = {}, const Json& before = gate_file()) {
  const Scratch scratch;
  return bench(Words{"compare", scratch.write("old.json", to_text(before)),
                     scratch.write("new.json", to_text(after))} +
               more);
}

Json gate_file_with(size_t place, const Json& row) {
  Json file = gate_file();
  file["results"][place] = row;
  return file;
}

TEST(GateOnFiles, PassesEqualTimesAndGainsAndSaysWhatItResolves) {
  const Outcome outcome = gate_on(gate_file_with(0, invented_row("cpu", 1, 0.5)));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("No regression: 1 faster, 11 level"));
  EXPECT_THAT(outcome.out, HasSubstr("resolve a change of"));
}

TEST(GateOnFiles, CatchesALossAndShowsWhatChanged) {
  Json row = invented_row("cpu", 1, 1.2);
  row["cell"].update({{"command", "c++ -O1 -c x.cpp"}, {"code_hash", "bb"}, {"flags", "O1"}});
  const Outcome outcome = gate_on(gate_file_with(0, row), {"--markdown", "-"});
  EXPECT_EQ(outcome.status, 5);
  EXPECT_THAT(outcome.out, HasSubstr("### Regression: 1 slower, 11 level"));
  EXPECT_THAT(outcome.out, HasSubstr("+20.0% in compute. The compile line gained -O1 and lost -O3; "
                                     "the code hash went from aa to bb."));
  EXPECT_EQ(gate_on(gate_file_with(0, row), {"--min-effect", "25%"}).status, 0);
  EXPECT_EQ(gate_on(gate_file(), {"--min-effect", "5"}).status, 2);
}

TEST(GateOnFiles, CatchesSlowerTransfersAndALossInEveryCase) {
  const Outcome outcome = gate_on(gate_file_with(1, invented_row("gpu", 1, 1, 2)), {"--json", "-"});
  EXPECT_EQ(outcome.status, 5);
  EXPECT_EQ(Json::parse(outcome.out)["cases"][1]["phase"], "total");
  Json all = gate_file();
  for (Json& row : all["results"]) row["seconds"]["compute"] = invented_timing(1.5);
  EXPECT_THAT(gate_on(all).out, HasSubstr("Regression: 12 slower"));
}

TEST(GateOnFiles, NeverPassesWhatItCouldNotCompare) {
  Json no_gpu = gate_file();
  for (size_t place = 11; place < 12; place -= 2) no_gpu["results"].erase(place);
  Json other_machine = gate_file();
  other_machine["machine"]["cpu"] = "Another processor";
  Json unfinished = gate_file();
  unfinished["suite"] = {{"finished", false}};
  const auto changed = [](const char* pointer, const Json& value) {
    Json file = gate_file();
    file["results"][1][Json::json_pointer(pointer)] = value;
    return file;
  };
  Json elsewhere = invented_row("cpu", 1, 1);
  elsewhere["algo"] = "other";
  for (const auto& [file, cause] :
       {std::pair{no_gpu, "6 not compared, 6 level"},
        {other_machine, "different machines"},
        {unfinished, "unfinished"},
        {invented_file({}), "nothing was compared"},
        {invented_file({elsewhere}), "nothing was compared"},
        {changed("/workload/iterations", 5), "the work differs in iterations"},
        {changed("/threads", 2), "threads were 16 and are 2"},
        {changed("/device", "Another"), "the card was Some card"}}) {
    const Outcome outcome = gate_on(file);
    EXPECT_EQ(outcome.status, 6) << cause;
    EXPECT_THAT(outcome.out, HasSubstr(cause));
  }
  EXPECT_EQ(gate_on(invented_file({}), {}, invented_file({})).status, 6);
  EXPECT_EQ(gate_on(gate_file(), {}, no_gpu).status, 0);
}

TEST(GateOnFiles, DoesNotBlameUnchangedCodeForWhatAMachineCanDrift) {
  const Outcome outcome = gate_on(gate_file_with(0, invented_row("cpu", 1, 1.3)));
  EXPECT_EQ(outcome.status, 6);
  EXPECT_THAT(outcome.out, HasSubstr("the machine may have been slower"));
}

TEST(GateOnFiles, DoesNotTakeManyLossesForNoise) {
  Json file = gate_file();
  for (int n = 1; n <= 4; ++n) {
    Json& row = file["results"][static_cast<size_t>((2 * n) - 2)] = invented_row("cpu", n, 3.0 * n);
    row["cell"]["code_hash"] = "bb";
  }
  EXPECT_THAT(gate_on(file).out, HasSubstr("Regression: 4 slower"));
}

TEST(GateOnFiles, PassesNoLargeLossHoweverNoisy) {
  Json row = invented_row("gpu", 1, 1, 3);
  row["seconds"]["total"]["samples"] = {1, 4, 16};
  EXPECT_EQ(gate_on(gate_file_with(1, row)).status, 6);
  EXPECT_EQ(gate_on(gate_file_with(1, row), {"--min-effect", "150%"}).status, 0);
}

TEST(GateOnFiles, ListsARowThatWasAlwaysInaccurate) {
  Json file = gate_file();
  file["results"][0].update({{"status", "inaccurate"}, {"verified", false}});
  EXPECT_THAT(gate_on(file, {}, file).out, HasSubstr("No regression: 11 level, 1 not judged"));
  EXPECT_EQ(gate_on(file).status, 1);
}

TEST(GateOnFiles, IgnoresTheHostsName) {
  Json file = gate_file();
  file["machine"]["host"] = "runner-7";
  EXPECT_EQ(gate_on(file).status, 0);
}

TEST(GateOnFiles, FailsOnAWrongAnswerAndDoubtsBusyCores) {
  EXPECT_EQ(gate_on(gate_file_with(0, failed(invented_row("cpu", 1, 1), "wrong"))).status, 1);
  Json row = invented_row("cpu", 1, 9);
  row["waited"] = 0.5;
  const Outcome outcome = gate_on(gate_file_with(0, row));
  EXPECT_EQ(outcome.status, 6);
  EXPECT_THAT(outcome.out, HasSubstr("busy cores"));
}

TEST(GateOnFiles, NamesAFileOfANewerSchemaAndKeepsItsInputs) {
  Json newer = gate_file();
  newer["schema"] = 2;
  EXPECT_THAT(gate_on(newer).err, HasSubstr("new.json has schema 2"));
  const Scratch scratch;
  const std::string path = scratch.write("r.json", to_text(gate_file()));
  for (const char* option : {"--json", "--markdown"})
    EXPECT_EQ(bench({"compare", path, path, option, path}).status, 2);
  EXPECT_EQ(Json::parse(read_file(path))["results"].size(), 12U);
}

TEST(GateOnFiles, AllowsForRunsThatDifferFarMoreThanTheirSamples) {
  std::mt19937 random(1);  // NOLINT(cert-msc*,*-generator-seed): the test must repeat
  std::lognormal_distribution<double> run(0, 0.08);
  const auto noisy = [&] {
    std::vector<Json> rows;
    for (int n = 1; n <= 12; ++n) rows.push_back(invented_row("cpu", n, run(random)));
    for (Json& row : rows) row["cell"]["code_hash"] = std::to_string(random());
    return read_result_file(invented_file(rows), "");
  };
  int alarms = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const ResultFile before = noisy();
    alarms += gate::compare_files(before, noisy(), 1.05, 0.03).status() == Exit::regression ? 1 : 0;
  }
  EXPECT_LE(alarms, 6);
}

}  // namespace
}  // namespace assay::test
