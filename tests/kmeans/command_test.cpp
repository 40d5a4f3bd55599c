#include <fmt/format.h>

#include "bench/measure/machine.hpp"
#include "datasets/points/read.hpp"
#include "tests/support/support.hpp"

namespace assay::test {
namespace {

Outcome kmeans(const Words& options) {
  Words words{"--algo", "kmeans"};
  if (!std::ranges::contains(options, "--backend")) {
    words.insert(words.end(), {"--backend", "cpu"});
  }
  return bench(words + options);
}

void expect_refusal(const Words& options, int status, const std::string& message) {
  const Outcome outcome = kmeans(options);
  EXPECT_EQ(outcome.status, status) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr(message));
  EXPECT_EQ(outcome.out, "");
}

TEST(KmeansCommand, RefusesBadRequestsWithTheNumbers) {
  const Scratch scratch;
  const std::string three = scratch.write("three.txt", "1\n5\n9\n");
  expect_refusal({"--input", three, "--k", "4"}, 2, "k is 4, and there are only 3 points");
  expect_refusal({"--input", three, "--k", "0"}, 2, "--k is 0");
  expect_refusal({"--input", three}, 2, "--k");
  expect_refusal({"--input", three, "--k", "2", "--n", "5"}, 2, "--n is for generated data");
  expect_refusal({"--input", three, "--k", "2", "--init", three}, 2, "has 3 centroids");
  expect_refusal({"--init", three, "--save-data", three}, 2, "would replace an input");
  expect_refusal({"--input", three, "--k", "2", "--json", three}, 2, "would replace an input");
  expect_refusal({"--input", scratch.write("empty.csv", ""), "--k", "1"}, 2, "0 rows");
  expect_refusal({"--n", "1.5"}, 2, "whole number");
  expect_refusal({"--data", "rings"}, 2, "blobs, uniform");
  expect_refusal({"--n", "100000000M"}, 4, "the limit here is");
  expect_refusal({"--n", "1k", "--json", scratch.path("absent/out.json")}, 2, "cannot write");
  EXPECT_EQ(kmeans({"--input", three, "--k", "3", "--once"}).status, 0);
}

TEST(KmeansCommand, TheResultFileHasEveryPhaseAndOneRoundCount) {
  const Outcome outcome = kmeans({"--input", std::string(ASSAY_SAMPLES) + "/fish.csv", "--k", "3",
                                  "--impl", "all", "--repeats", "4", "--json", "-"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("left out: id (row number), species (text)"));
  EXPECT_EQ(Json::parse(outcome.out).at("schema"), 1);
  const Json rows = outcome.rows();
  ASSERT_EQ(rows.size(), 3U);
  for (const Json& row : rows) {
    EXPECT_EQ(row.at("verified"), true);
    EXPECT_EQ(row.at("workload"), rows[0].at("workload"));
    EXPECT_EQ(row.at("answer").at("converged_at"), row.at("workload").at("iterations"));
    EXPECT_THAT(row.at("cell").at("command").get<std::string>(), HasSubstr("-O3"));
    const auto last = [&](const char* phase) {
      return row.at("seconds").at(phase).at("samples").at(3).get<double>();
    };
    EXPECT_DOUBLE_EQ(last("total"), last("upload") + last("compute") + last("download"));
  }
}

TEST(KmeansCommand, WritesAnAnswerThatReadsBack) {
  const Scratch scratch;
  const std::string input = scratch.write("in.csv", "=cmd(),\"a,b\"\n0,0.1\n9,1\n1,0.2\n8,1\n");
  ASSERT_EQ(kmeans({"--input", input, "--k", "2", "--init", "first", "--once", "--output",
                    scratch.path("out")})
                .status,
            0);
  EXPECT_EQ(read_file(scratch.path("out/labels.csv")), "label\n0\n1\n0\n1\n");
  EXPECT_EQ(read_file(scratch.path("out/centroids.csv")),
            "\"'=cmd()\",\"a,b\"\n0.5,0.15000000000000002\n8.5,1\n");
  const Outcome again = kmeans({"--input", input, "--init", scratch.path("out/centroids.csv"),
                                "--iterations", "0", "--json", "-"});
  EXPECT_DOUBLE_EQ(again.rows()[0].at("answer").at("inertia"), 1.005);
}

TEST(KmeansCommand, SavedDataGivesTheSameAnswer) {
  const Scratch scratch;
  const std::string file = scratch.path("points.npy");
  const Json first = kmeans({"--n", "700k", "--dims", "5", "--k", "3", "--once", "--save-data",
                             file, "--json", "-"})
                         .rows();
  const Json again =
      kmeans({"--input", file, "--k", "3", "--once", "--iterations", "20", "--json", "-"}).rows();
  EXPECT_EQ(first.at(0).at("workload").at("data_hash"), again.at(0).at("workload").at("data_hash"));
  EXPECT_EQ(first.at(0).at("answer"), again.at(0).at("answer"));
}

TEST(KmeansCommand, SaysHowManyClustersAreDistinct) {
  const Scratch scratch;
  std::string text;
  for (int i = 0; i < 50; ++i) text += "0.1\n0.7\n";
  EXPECT_THAT(kmeans({"--input", scratch.write("two.txt", text), "--k", "5"}).out,
              HasSubstr("2 distinct clusters; 3 empty"));
}

TEST(KmeansCommand, CancellationIsShownAsInaccurate) {
  const Scratch scratch;
  std::string text;
  for (int i = 0; i < 400; ++i)
    text += fmt::format("40.7{:03},-74.0{:03}\n", i * 37 % 500, i * 91 % 499);
  const Outcome outcome =
      kmeans({"--input", scratch.write("city.csv", text), "--k", "20", "--dtype", "f32", "--impl",
              "library,tuned", "--once", "--json", "-"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  const Json library = outcome.rows().at(1);
  EXPECT_EQ(outcome.rows()[0].at("status"), "exact");
  EXPECT_EQ(library.at("status"), "inaccurate");
  EXPECT_EQ(library.at("verified"), false);
  EXPECT_GT(library.at("error"), 0);
}

TEST(KmeansCommand, NamingAnAbsentGpuExitsThree) {
  const Outcome outcome =
      bench({"--algo", "kmeans", "--backend", "gpu", "--n", "1k"}, "CUDA_VISIBLE_DEVICES=");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("cannot run gpu tuned: "));
  const Outcome usual = bench({"--algo", "kmeans", "--n", "1k"}, "CUDA_VISIBLE_DEVICES=");
  EXPECT_EQ(usual.status, 0);
  EXPECT_THAT(usual.out, HasSubstr("skipped gpu tuned: "));
}

TEST(KmeansCommand, OnAGpuBothSidesGiveOneHashAndAVerdict) {
  if (why_no_gpu() || !best_cell(find_cells(), "kmeans", "gpu", "tuned")) GTEST_SKIP() << "no GPU";
  const Outcome outcome =
      bench({"--algo", "kmeans", "--n", "2000", "--dims", "3", "--k", "4", "--json", "-"});
  const Json rows = outcome.rows();
  EXPECT_EQ(rows.at(0).at("answer"), rows.at(1).at("answer"));
  EXPECT_THAT(outcome.err, HasSubstr("Verdict: on compute alone"));
}

}  // namespace
}  // namespace assay::test
