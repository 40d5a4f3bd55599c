// How `bench` takes a user's kernels. scripts/test-install builds real ones.
#include "tests/support/support.hpp"

namespace assay::test {
namespace {

/// A build folder whose one kernel, `mine`, goes wrong as $ASSAY_FAULT says.
class OwnKernels : public testing::Test {
 protected:
  void SetUp() override {
    std::filesystem::create_directories(scratch_.path("lib/assay/cells"));
    std::filesystem::copy(source_ + ".so", module());
    describe({});
  }

  [[nodiscard]] std::string module() const { return scratch_.path("lib/assay/cells/mine.so"); }

  void describe(const Json& changes) const {
    Json manifest = Json::parse(read_file(source_ + ".json"));
    manifest["impl"] = "mine";
    if (!changes.is_null()) manifest.update(changes);
    std::ignore = scratch_.write("lib/assay/cells/mine.json", manifest.dump());
  }

  [[nodiscard]] Outcome run(const std::string& line, const std::string& fault = "none") const {
    return bench(split_words(line) + Words{"--kernels", scratch_.folder()}, "ASSAY_FAULT=" + fault);
  }

  [[nodiscard]] Words impls_of(const std::string& more) const {
    Words impls;
    for (const Json& row : run(once + " --json - " + more).rows()) impls.push_back(row.at("impl"));
    return impls;
  }

  const std::string once = "--algo kmeans --backend cpu --n 500 --once";
  const std::string matrix = "matrix --backend cpu --impl mine --rounds 3 --rows 200 --threads 1";

 private:
  Scratch scratch_;
  std::string source_ = build_folder() / "faulty-cells/kmeans.cpu.tuned.cpp.O3";
};

TEST_F(OwnKernels, RunAfterOursUnderTheirOwnName) {
  EXPECT_EQ(impls_of(""), (Words{"tuned", "mine"}));
  EXPECT_EQ(impls_of("--impl all"), (Words{"tuned", "library", "plain", "mine"}));
  EXPECT_EQ(impls_of("--impl mine"), Words{"mine"});
  EXPECT_EQ(impls_of("--impl plain"), Words{"plain"});
  EXPECT_THAT(run("list").out, testing::ContainsRegex("kmeans +cpu +mine"));
  EXPECT_THAT(run(matrix).out, HasSubstr("cpu mine"));
  EXPECT_THAT(run(once + " --impl mien").err, HasSubstr("did you mean mine?"));
  EXPECT_THAT(run("--algo vector --n 100 --once").out, HasSubstr("no kernel in"));
}

TEST_F(OwnKernels, FailTheirOwnRowWhenWrong) {
  const Outcome outcome = run(once + " --json -", "one_label");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.rows().at(0).at("status"), "exact");
  EXPECT_EQ(outcome.rows().at(1).at("status"), "failed");
  EXPECT_EQ(run(matrix, "one_label").status, 1);
}

TEST_F(OwnKernels, OfAnotherInterfaceAreRefused) {
  describe({{"interface", interface_version + 1}});
  for (const std::string& line : {once, matrix}) {
    const Outcome outcome = run(line);
    EXPECT_EQ(outcome.status, 3);
    EXPECT_THAT(outcome.err,
                testing::ContainsRegex("mine was built for version .* build it again"));
  }
}

TEST_F(OwnKernels, ThatCannotBeLoadedAreNeverJustSkipped) {
  std::filesystem::remove(module());
  EXPECT_EQ(run(once).status, 3);
  EXPECT_EQ(run("matrix --impl mine,tuned --rounds 3 --rows 200 --threads 1").status, 3);
}

TEST_F(OwnKernels, CannotPassForOurs) {
  describe({{"impl", "tuned"}});
  const Outcome outcome = run(once);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("has no kernels"));
}

}  // namespace
}  // namespace assay::test
