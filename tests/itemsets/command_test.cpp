// `bench --algo itemsets`, as a user runs it, on each tuned backend that this machine has.
#include <fmt/format.h>

#include <sstream>

#include "tests/support/support.hpp"

namespace assay::test {
namespace {

using testing::UnorderedElementsAre;

std::string repeated(const std::string& line, int times) {
  std::string text;
  for (int i = 0; i < times; ++i) text += line + '\n';
  return text;
}

std::string numbers(int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += std::to_string(i) + ' ';
  return text;
}

class ItemsetsCommand : public testing::Test {
 protected:
  static Outcome run(const std::string& path, Words options, const std::string& prefix = "") {
    options.insert(options.end(), {"--algo", "itemsets", "--input", path, "--once", "--json", "-"});
    return bench(options, prefix);
  }

  Outcome mine(const std::string& text, const Words& options, const std::string& prefix = "") {
    return run(scratch.write("baskets", text), options, prefix);
  }

  /// That of every row.
  static Json answer_of(const Outcome& outcome) {
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    const Json rows = outcome.rows();
    for (const Json& row : rows) {
      EXPECT_EQ(row.at("status"), "exact");
      EXPECT_EQ(row.at("answer"), rows[0].at("answer"));
    }
    return rows[0].at("answer");
  }

  u64 count(const std::string& text, const Words& options) {
    return answer_of(mine(text, options)).at("count");
  }

  Words listed(const std::string& text, Words options, const std::string& name = "sets") {
    options.insert(options.end(), {"--output", scratch.path(name)});
    answer_of(mine(text, options));
    Words lines;
    std::istringstream file(read_file(scratch.path(name)));
    for (std::string line; std::getline(file, line);) lines.push_back(line);
    return lines;
  }

  Scratch scratch;
};

TEST_F(ItemsetsCommand, ReadsASupportAsAnExactDecimal) {
  const std::string seven = repeated("1 2", 7) + repeated("3", 93);
  for (const char* share : {"0.07", "7%", "7e-2", ".0700", "0.0601"}) {
    const Outcome outcome = mine(seven, {"--min-support", share});
    EXPECT_EQ(answer_of(outcome).at("count"), 4) << share;
    EXPECT_THAT(outcome.err, HasSubstr("in at least 7 baskets"));
  }
  EXPECT_EQ(count(seven, {"--min-support", "0.0700000000000000000000001"}), 1U);
  EXPECT_EQ(count(repeated("1", 28) + repeated("2", 72), {"--min-support", "0.29"}), 1U);
}

TEST_F(ItemsetsCommand, RefusesASupportThatIsNoShare) {
  for (const char* share : {"0", "150%", "5", "1.01", "-0.1", "nan", "0,02", "1e9999999", "%"}) {
    EXPECT_EQ(mine("1\n", {std::string("--min-support=") + share}).status, 2) << share;
  }
  EXPECT_THAT(mine("1\n", {"--min-support", "5"}).err, HasSubstr("--min-count"));
  EXPECT_THAT(mine("1\n", {}).err, HasSubstr("--min-support"));
  EXPECT_EQ(mine("1\n", {"--min-support", "1%", "--min-count", "1"}).status, 2);
}

TEST_F(ItemsetsCommand, ListsSetsUnderTheirNames) {
  EXPECT_THAT(listed("5 5 5\n5 6\n6\n", {"--min-count", "2"}),
              UnorderedElementsAre("5 (2)", "6 (2)"));
  EXPECT_THAT(listed("7\n\n# note\n4294967303\n007\n4006381333931\n", {"--min-count", "1"}),
              UnorderedElementsAre("7 (1)", "4294967303 (1)", "007 (1)", "4006381333931 (1)"));
  const std::string awkward = "whole milk\n\"7\"\", round\"\nwhole milk\n=cmd\n";
  const Words options{"--min-count", "1", "--format", "baskets", "--delimiter", "comma"};
  EXPECT_THAT(listed(awkward, options),
              UnorderedElementsAre("\"whole milk\" (2)", R"("7\", round" (1))", "\"=cmd\" (1)"));
  EXPECT_THAT(listed(awkward, options, "sets.csv"),
              UnorderedElementsAre("count,support,items", R"(2,0.5,"[""whole milk""]")",
                                   R"(1,0.25,"[""7\"", round""]")", R"(1,0.25,"[""=cmd""]")"));
}

TEST_F(ItemsetsCommand, GivesOneHashForOneSetOfBasketsInAnyFormat) {
  const Words options{"--min-count", "1"};
  const Json answer = answer_of(mine("tea jam\njam\nbun tea jam\n", options));
  EXPECT_EQ(answer.at("count"), 7);
  for (const char* text : {"jam,tea,\njam,,\ntea,bun,jam\n", "bun,jam,tea\n0,1,1\n0,1,0\n1,1,1\n",
                           "order,item\n1,tea\n2,jam\n1,jam\n3,bun\n3,jam\n3,tea\n"}) {
    EXPECT_EQ(answer_of(mine(text, options)), answer) << text;
  }
}

TEST_F(ItemsetsCommand, DropsAMillionRareItems) {
  std::string text;
  for (int i = 0; i < 1'000'000; ++i) text += fmt::format("0 {}\n", i + 1);
  EXPECT_EQ(count(text, {"--min-count", "2", "--backend", "all", "--impl", "all"}), 1U);
}

TEST_F(ItemsetsCommand, CountsFamiliesWithoutListingThem) {
  const Json all = answer_of(mine(repeated("2 4 6", 33), {"--min-support", "100%"}));
  EXPECT_EQ(all.at("count"), 7);
  EXPECT_EQ(all.at("support_sum"), 7 * 33);
  for (const char* other : {"", "x\n"}) {  // Perfect for the empty set, and for one below it.
    const std::string forty = repeated(numbers(40), 2) + other;
    EXPECT_EQ(count(forty, {"--min-count", "2"}), (u64{1} << 40) - 1);
    EXPECT_EQ(count(forty, {"--min-count", "2", "--max-length", "2"}), 820U);
    const std::string seventy = repeated(numbers(70), 2) + other;
    EXPECT_EQ(count(seventy, {"--min-count", "2", "--kind", "closed"}), 1U);
    const Outcome refused = mine(seventy, {"--min-count", "2"});
    EXPECT_EQ(refused.status, 4);
    EXPECT_THAT(refused.err, HasSubstr("2^64"));
  }
}

TEST_F(ItemsetsCommand, HashesTheNamesInALargeFamily) {
  const auto hash = [&](const std::string& last) {
    return answer_of(mine(repeated(numbers(39) + last, 2), {"--min-count", "2"})).at("hash");
  };
  EXPECT_NE(hash("39"), hash("40"));
}

TEST_F(ItemsetsCommand, ListsToStandardOutputBesideTheTable) {
  const Outcome outcome = bench({"--algo", "itemsets", "--input", scratch.write("baskets", "7\n"),
                                 "--min-count", "1", "--once", "--output", "/dev/stdout"});
  EXPECT_THAT(outcome.out, testing::StartsWith("7 (1)\n"));
  EXPECT_THAT(outcome.out, HasSubstr("exact"));
}

TEST_F(ItemsetsCommand, LeavesAnEarlierOutputWhenItCannotList) {
  const std::string output = scratch.write("sets", "earlier");
  const Words options{"--min-count", "2", "--output", output};
  const Outcome refused = mine(repeated(numbers(40), 2), options);
  EXPECT_EQ(refused.status, 4);
  EXPECT_THAT(refused.err, HasSubstr("limit for --output"));
  EXPECT_EQ(mine(repeated(numbers(20), 2), options, "trap '' XFSZ; ulimit -f 2000;").status, 1);
  EXPECT_EQ(run(output, options).status, 2);
  EXPECT_EQ(mine("1\n", {"--min-count", "1", "--output", output, "--save-data", output}).status, 2);
  EXPECT_EQ(mine("1\n", {"--min-count", "1", "--output", "/dev/stdout"}).status,
            2);  // With --json -.
  EXPECT_EQ(read_file(output), "earlier");
  EXPECT_THAT(scratch.names(), UnorderedElementsAre("baskets", "sets"));
}

TEST_F(ItemsetsCommand, MinesGeneratedBasketsAsTheFileThatItSaves) {
  for (const auto& [data, share] : {std::pair{"sparse", "0.5%"}, std::pair{"dense", "25%"}}) {
    const std::string saved = scratch.path("saved");
    const Json answer = answer_of(bench(
        {"--algo", "itemsets", "--data", data, "--n", "3000", "--min-support", share, "--backend",
         "all", "--impl", "all", "--repeats", "2", "--save-data", saved, "--json", "-"}));
    EXPECT_GT(answer.at("count"), 100);
    EXPECT_EQ(answer_of(run(saved, {"--min-support", share})), answer);
  }
}

TEST_F(ItemsetsCommand, GivesThePublicFilesKnownCounts) {
  const std::string table = public_file("baskets/expected.csv");
  if (table.empty()) GTEST_SKIP() << "ASSAY_DATA is not set";
  for (const Words& row : csv_rows(table)) {
    const auto answer = [&](const char* kind) {
      return answer_of(
          run(public_file("baskets/" + row[0]), {"--min-count", row[1], "--kind", kind}));
    };
    SCOPED_TRACE(row[0] + " at " + row[1]);
    const Json all = answer("all");
    EXPECT_EQ(all.at("count").dump(), row[2]);
    EXPECT_EQ(answer("closed").at("count").dump(), row[3]);
    EXPECT_EQ(answer("maximal").at("count").dump(), row[4]);
    EXPECT_EQ(all.at("support_sum").dump(), row[5]);
  }
}

}  // namespace
}  // namespace assay::test
