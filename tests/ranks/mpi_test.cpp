// Jobs under mpirun, on loopback.
#include <fmt/format.h>

#include "bench/measure/machine.hpp"
#include "tests/support/support.hpp"

namespace assay::test {
namespace {

std::string mpirun(int ranks) {
  // Open MPI does not free all that it takes.
  return fmt::format(
      "ASAN_OPTIONS=detect_leaks=0 timeout 120 mpirun --allow-run-as-root --oversubscribe "
      "--bind-to none --mca plm isolated "
      "--mca oob_tcp_if_include lo --mca pml ob1 --mca btl self,vader -np {}",
      ranks);
}

class UnderMpi : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(build_folder() / "lib/assay/mpi.so"))
      GTEST_SKIP() << "no Open MPI";
    if (GetParam() == "gpu" && why_no_gpu()) GTEST_SKIP() << "no GPU";
  }

  static Json run(const Words& words, int ranks) {
    const Outcome outcome =
        bench(words + Words{"--backend", GetParam(), "--repeats", "1", "--json", "-"},
              ranks > 0 ? mpirun(ranks) : "");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.rows();
  }

  static void expect_one_answer(const Words& words, std::initializer_list<int> counts) {
    const Json single = run(words, 0).at(0);
    for (const int ranks : counts) {
      const Json row = run(words, ranks).at(0);
      EXPECT_EQ(row["ranks"], ranks);
      EXPECT_EQ(row["seconds"].contains("communication"), ranks > 1);
      for (const char* field : {"workload", "status", "answer"}) {
        EXPECT_EQ(row[field], single[field]) << ranks << " ranks: " << join_words(words);
      }
    }
  }

  /// Row numbers, two columns that lie in three clusters, and comments among them.
  static std::string table(int rows) {
    std::string text = "id,x,y\n";
    for (int i = 0; i < rows; ++i) {
      text += fmt::format("{}{},{},{}\n", i % 700 == 650 ? "# a note\n" : "", i,
                          (i * i % 97) + (i % 3 * 40), i * 7 % 31 * 0.1);
    }
    return text;
  }

  Scratch scratch;
};
INSTANTIATE_TEST_SUITE_P(Backends, UnderMpi, testing::Values("cpu", "gpu"),
                         [](const auto& backend) { return backend.param; });

TEST_P(UnderMpi, KmeansHasOneAnswerOnUnevenAndEmptyShares) {
  expect_one_answer({"--algo", "kmeans", "--n", "2100", "--dims", "5", "--k", "9"}, {1, 2, 3, 4});
  expect_one_answer({"--algo", "kmeans", "--n", "1100", "--dims", "2", "--k", "1030", "--init",
                     "first", "--dtype", "f64"},
                    {4});
  // The data and the labels each span pieces of the hash.
  expect_one_answer({"--algo", "kmeans", "--n", "1.2M", "--dims", "3", "--k", "3", "--iterations",
                     "2", "--data", "uniform"},
                    {3});
}

TEST_P(UnderMpi, KmeansReadsItsShareOfAFileAndWritesTheWholeAnswer) {
  const std::string text = scratch.write("points.csv", table(5000));
  const Words words{"--algo", "kmeans", "--k", "7", "--input", text};
  (void)run(
      words + Words{"--output", scratch.path("one"), "--save-data", scratch.path("points.npy")}, 0);
  EXPECT_EQ(run(words + Words{"--output", scratch.path("many")}, 4).at(0)["workload"]["dims"], 2);
  for (const std::string name : {"/labels.csv", "/centroids.csv"}) {
    EXPECT_EQ(read_file(scratch.path("many") + name), read_file(scratch.path("one") + name));
  }
  expect_one_answer(words + Words{"--rows", "2500"}, {3});
  const Words array{"--algo", "kmeans", "--k", "7", "--input", scratch.path("points.npy")};
  expect_one_answer(array, {3});
  expect_one_answer(array + Words{"--dtype", "f32", "--columns", "2,1"}, {2});
}

TEST_P(UnderMpi, ItemsetsHaveOneAnswer) {
  expect_one_answer({"--algo", "itemsets", "--n", "3k", "--data", "dense", "--min-support", "15%"},
                    {1, 2, 3, 4});
  expect_one_answer(
      {"--algo", "itemsets", "--n", "3k", "--items", "30k", "--min-count", "4", "--kind", "closed"},
      {3});
  expect_one_answer({"--algo", "itemsets", "--input", scratch.write("few.dat", "1 2 3\n1 2\n1 3\n"),
                     "--min-count", "1"},
                    {4});
}

TEST_P(UnderMpi, ItemsetsAreListedOnce) {
  const auto listing = [&](int ranks) {
    (void)run({"--algo", "itemsets", "--n", "2k", "--min-support", "1%", "--output",
               scratch.path("sets.csv")},
              ranks);
    return csv_rows(scratch.path("sets.csv"));
  };
  std::vector<Words> one = listing(0);
  std::vector<Words> many = listing(3);
  EXPECT_GT(one.size(), 100U);
  std::ranges::sort(one);
  std::ranges::sort(many);
  EXPECT_EQ(many, one);
}

TEST_P(UnderMpi, VectorOperationsAreVerifiedAsAWhole) {
  for (const char* n : {"2500", "0"}) {
    const Words words{"--algo", "vector", "--op", "all", "--n", n, "--data", "ones"};
    const Json one = run(words, 0);
    const Json many = run(words, 4);
    ASSERT_EQ(many.size(), 9U);
    for (size_t op = 0; op < many.size(); ++op) {
      EXPECT_EQ(many[op]["workload"], one[op]["workload"]);
      EXPECT_EQ(many[op]["answer"], one[op]["answer"]) << many[op]["workload"];
    }
  }
}

class FailingUnderMpi : public UnderMpi {
 protected:
  /// It must leave no result file.
  Outcome fail_with(const Words& words, const std::string& prefix = mpirun(3)) {
    Outcome outcome = bench(words + Words{"--json", scratch.path("result.json")}, prefix);
    EXPECT_THAT(scratch.names(), testing::Not(testing::Contains(testing::StartsWith("result"))));
    EXPECT_EQ(outcome.err.find("bench: "), outcome.err.rfind("bench: ")) << outcome.err;
    return outcome;
  }
};
INSTANTIATE_TEST_SUITE_P(Backends, FailingUnderMpi, testing::Values("cpu"));

TEST_P(FailingUnderMpi, ABadLineInOneShareEndsTheJobWithOneMessage) {
  const std::string path = scratch.write("bad.csv", table(4000) + "4000,oops,1\n");
  const Outcome outcome = fail_with({"--algo", "kmeans", "--k", "3", "--input", path});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("line 4007, column 2 (x): \"oops\" is not a number"));
}

TEST_P(FailingUnderMpi, AMistakeOnEveryRankIsNamedOnce) {
  const Outcome outcome = fail_with({"--algo", "kmeans", "--impl", "plain"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("one cell runs"));
}

TEST_P(FailingUnderMpi, ARankThatDiesOrHangsEndsTheJob) {
  for (const auto& [fault, message] :
       {std::pair{"crash", "process rank 1"}, {"hang", "rank 1 made no progress"}}) {
    const Outcome outcome = fail_with(
        {"--algo", "kmeans", "--n", "3k", "--k", "3", "--timeout", "1"},
        fmt::format(
            R"(ASSAY_CELLS={} {} sh -c '[ $OMPI_COMM_WORLD_RANK = 1 ] && export ASSAY_FAULT={}; exec "$@"' sh)",
            join_words({build_folder() / "faulty-cells"}), mpirun(3), fault));
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST_P(FailingUnderMpi, ACellThatIgnoresTheOtherRanksIsNotVerified) {
  const Outcome outcome =
      bench({"--algo", "kmeans", "--n", "3k", "--k", "3", "--json", "-"},
            "ASSAY_CELLS=" + join_words({build_folder() / "faulty-cells"}) + ' ' + mpirun(2));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.rows().at(0)["status"], "failed");
}

}  // namespace
}  // namespace assay::test
