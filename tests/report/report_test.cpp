#include <fmt/format.h>

#include <numeric>

#include "bench/report/statistics.hpp"
#include "tests/report/invented.hpp"

namespace assay::test {
namespace {

using testing::Not;

Outcome report_of(const std::vector<Json>& rows, const std::string& format = "markdown") {
  const Scratch scratch;
  return bench(
      {"report", scratch.write("r.json", to_text(invented_file(rows))), "--format", format});
}

TEST(Report, ReadsAStoredFileOfSchema1) {
  const Outcome outcome = bench({"report", ASSAY_SAMPLES "/../../tests/report/schema-1.json"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("16 CPUs, 126 GiB; NVIDIA H100 80GB HBM3"));
  EXPECT_THAT(
      outcome.out,
      HasSubstr("| kmeans blobs n=16M dims=16 k=64 iterations=20 | f32 | 16 | 867 ms (845–881) "
                "| 14.2 ms (14.1–14.2) | 46.5 ms (45.9–47.1) | 61.2x | 18.7x |"));
}

TEST(Report, KeepsLossesAndFailures) {
  const Outcome outcome =
      report_of({invented_row("cpu", 1, 2), invented_row("gpu", 1, 1, 3), invented_row("cpu", 2, 1),
                 failed(invented_row("gpu", 2, 1), "it broke")});
  EXPECT_THAT(outcome.out, HasSubstr("| 2.00x | 0.500x |"));
  EXPECT_THAT(outcome.out, HasSubstr("no ratio: gpu tuned failed; GPU: it broke"));
}

TEST(Report, GivesNoRatioForUnequalWorkAndNamesTheField) {
  for (const auto& [field, value] : {std::pair<const char*, Json>{"iterations", 19},
                                     {"data_hash", "x"},
                                     {"dtype", "f64"},
                                     {"n", 7}}) {
    Json gpu = invented_row("gpu", 1, 1);
    gpu["workload"][field] = value;
    for (const char* format : {"markdown", "csv"}) {
      std::string text = report_of({invented_row("cpu", 1, 3.5), gpu}, format).out;
      std::erase(text, '\\');
      EXPECT_THAT(text, HasSubstr(std::string("the work differs in ") + field));
      EXPECT_THAT(text, Not(HasSubstr("3.50x")));
    }
  }
}

TEST(Report, MakesAHeadlineOfTunedRowsAlone) {
  Json plain = invented_row("cpu", 1, 100);
  plain["impl"] = "plain";
  Json emulated = plain;
  emulated["backend"] = "emulated";
  Json rough = invented_row("gpu", 1, 7);
  rough.update({{"impl", "library"}, {"status", "inaccurate"}, {"verified", false}});
  const std::string text = report_of({plain, emulated, rough, invented_row("gpu", 1, 1)}).out;
  EXPECT_THAT(text, HasSubstr("inaccurate"));
  EXPECT_THAT(text, Not(testing::ContainsRegex("[0-9]x")));
}

TEST(Report, PairsRowsAcrossFilesOfOneMachineOnly) {
  const Scratch scratch;
  const std::string cpu =
      scratch.write("cpu.json", to_text(invented_file({invented_row("cpu", 1, 6)})));
  Json gpu = invented_file({invented_row("gpu", 1, 2)});
  gpu["machine"]["host"] = "another name";
  EXPECT_THAT(bench({"report", cpu, scratch.write("a.json", to_text(gpu))}).out,
              HasSubstr("3.00x"));
  gpu["machine"]["cpu"] = "Another processor";
  EXPECT_THAT(bench({"report", cpu, scratch.write("b.json", to_text(gpu))}).out,
              Not(HasSubstr("3.00x")));
}

TEST(Report, SetsEachCardAgainstTheCpuRowWithTheMostThreads) {
  Json held_back = invented_row("cpu", 1, 90);
  held_back["threads"] = 1;
  Json other = invented_row("gpu", 1, 3);
  other["device"] = "Another card";
  const std::string text =
      report_of({held_back, invented_row("cpu", 1, 6), invented_row("gpu", 1, 2), other}).out;
  EXPECT_THAT(text, testing::ContainsRegex("Some card . 16 [^\n]* 3.00x"));
  EXPECT_THAT(text, testing::ContainsRegex("Another card . 16 [^\n]* 2.00x"));
  EXPECT_THAT(text, Not(HasSubstr("45.0x")));
}

TEST(Report, KeepsNamesAsText) {
  Json row = invented_row("cpu", 1, 1);
  const std::string name = "=a_b|c</script>\n\"$\\";
  row["name"] = name;
  EXPECT_THAT(report_of({row}).out, HasSubstr(R"(| =a\_b\|c&lt;/script&gt; "\$\\ |)"));
  EXPECT_THAT(report_of({row}, "csv").out, HasSubstr("\n\"'=a_b|c</script>\n\"\"$\\\",kmeans"));
  EXPECT_THAT(
      report_of({row}, "latex").out,
      HasSubstr(
          R"(=a\_b\textbar{}c\textless{}/script\textgreater{} \texttt{\char34}\$\textbackslash{} &)"));
  EXPECT_EQ(Json::parse(report_of({row}, "gbench").out)["benchmarks"][0]["name"],
            name + "/f32/cpu/tuned/compute");
}

TEST(Report, ExportsEachSampleForGoogleBenchmarkAndNoTimeForAFailure) {
  const Json file = Json::parse(
      report_of({failed(invented_row("cpu", 1, 1), "wrong"), invented_row("gpu", 1, 2, 1)},
                "gbench")
          .out);
  const Json& runs = file["benchmarks"];
  ASSERT_EQ(runs.size(), 2U * 9);
  EXPECT_THAT(file["context"]["left_out"].at(0).get<std::string>(),
              HasSubstr("cpu/tuned: failed: wrong"));
  EXPECT_EQ(runs[3]["real_time"], 2e9);
  EXPECT_EQ(runs.back()["name"], "kmeans blobs n=1 iterations=20/f32/gpu/tuned/total_median");
  EXPECT_EQ(runs.back()["real_time"], 3e9);
}

TEST(Report, NamesEveryFileThatItCannotReadAndWritesNothing) {
  const Scratch scratch;
  const Json intact = invented_file({invented_row("cpu", 1, 1)});
  const auto with = [&](const char* pointer, const Json& value) {
    Json file = intact;
    file[Json::json_pointer(pointer)] = value;
    return to_text(file);
  };
  const std::vector<std::array<std::string, 3>> faults{
      {"cut.json", to_text(intact).substr(0, 300), "is not JSON"},
      {"deep.json", std::string(100'000, '['), "nests deeper"},
      {"empty.json", "", "is not JSON"},
      {"newer.json", with("/schema", 2), "has schema 2"},
      {"other.json", "[1]", "is not a result file"},
      {"samples.json", with("/results/0/seconds/compute/samples", "x"),
       "is damaged: in row 1, `samples`"},
      {"timeless.json", with("/results/0/seconds", Json::object()),
       "is damaged: in row 1, it has not failed"}};
  for (const auto& [name, content, cause] : faults) (void)scratch.write(name, content);
  (void)scratch.write("sound.json", to_text(intact));
  const Outcome outcome = bench({"report", scratch.folder()});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "");
  for (const auto& [name, content, cause] : faults)
    EXPECT_THAT(outcome.err, HasSubstr(fmt::format("{} {}", name, cause)));
}

TEST(Report, NeverReplacesAResultFile) {
  const Scratch scratch;
  const std::string text = to_text(invented_file({invented_row("cpu", 1, 1)}));
  const std::string path = scratch.write("r.json", text);
  EXPECT_EQ(bench({"report", scratch.folder(), "--output", path}).status, 2);
  EXPECT_EQ(read_file(path), text);
}

TEST(MedianInterval, TakesTheRanksOfTheSignTest) {
  for (const auto& [count, rank] :
       {std::pair{1, 1}, {5, 1}, {6, 1}, {9, 2}, {20, 6}, {100, 40}, {2000, 956}}) {
    std::vector<double> samples(static_cast<size_t>(count));
    std::iota(samples.rbegin(), samples.rend(), 1);
    EXPECT_EQ(median_interval(samples).low, rank);
    EXPECT_EQ(median_interval(samples).high, count + 1 - rank);
  }
}

}  // namespace
}  // namespace assay::test
