// Help, completion, and what is said of a mistyped name.
#include <random>

#include "bench/cli/completion.hpp"
#include "tests/support/support.hpp"

namespace assay::test {
namespace {

/// The words offered for a line; one that ends in a space has an empty last word.
Words offered(const std::string& line) {
  std::istringstream lines(completions(split_words(line.ends_with(' ') ? line + "''" : line)));
  Words words;
  for (std::string text; std::getline(lines, text);)
    words.push_back(text.substr(0, text.find('\t')));
  return words;
}

TEST(Completion, FollowsTheCommandAndTheAlgorithm) {
  for (const auto& [line, words] : std::vector<std::pair<std::string, Words>>{
           {"s", {"suite", "sweep"}},
           {"--algo ", {"itemsets", "kmeans", "vector"}},
           {"--algo kmeans --data ", {"blobs", "uniform"}},
           {"--algo=itemsets --data ", {"dense", "sparse"}},
           {"--algo = itemsets --data =", {"dense", "sparse"}},
           {"--algo vector --o", {"--once", "--op"}},
           {"--once --op dot,s", {"dot,scale", "dot,scan", "dot,sum"}},
           {"--backend=e", {"--backend=emulated"}},
           {"--init ", {"first", "kmeans++", ":files"}},
           {"--threads ", {}},
           {"suite s", {"smoke", "standard", ":files"}},
           {"report --format l", {"latex"}},
           {"sweep --format l", {"long"}},
           {"matrix --ro", {"--rounds", "--rows"}},
           {"doctor ", {"--help", "--json"}}}) {
    EXPECT_EQ(offered(line), words) << line;
  }
  EXPECT_EQ(bench({"__complete", "--algo", "v"}).out, "vector\t\n");
}

TEST(Help, HasExamplesWhoseOptionsAndFilesExist) {
  for (const Command& command : command_table()) {
    const std::string help = bench(split_words(command.name) + Words{"--help"}).out;
    ASSERT_THAT(help, HasSubstr("Examples:"));
    std::istringstream lines(help.substr(help.find("Examples:")));
    size_t own = 0;
    for (std::string line; std::getline(lines, line);) {
      const Words words = split_words(line);
      if (words.empty() || words[0] != "bench") continue;
      const Command& shown = command_named(words.at(1));
      own += &shown == &command ? 1 : 0;
      for (const std::string& word : words) {
        if (word.starts_with("--")) {
          EXPECT_THAT(offered(shown.name + (" " + word)), testing::Contains(word)) << line;
        }
        EXPECT_TRUE(!word.starts_with('/') || std::filesystem::exists(word)) << line;
      }
    }
    EXPECT_GT(own, 0) << command.name;
  }
}

TEST(Version, NamesTheReleaseAndTheCommit) {
  EXPECT_THAT(bench({"--version"}).out, testing::MatchesRegex("Assay [0-9.]+ \\(.+\\)\n"));
}

TEST(Suggestion, ComesWithEachKindOfName) {
  for (const auto& [line, meant] : std::vector<std::pair<std::string, std::string>>{
           {"lsit", "list"},
           {"kmeans", "--algo kmeans"},
           {"--algorithm kmeans", "--algo"},
           {"--algo kmeans --thraeds=2", "--threads"},
           {"-algo kmeans", "--algo"},
           {"dashboard results --outt site", "--out"},
           {"matrix --round 3", "--rounds"},
           {"--algo K-Means", "kmeans"},
           {"--algo kmeans --backend cpus", "cpu"},
           {"--algo kmeans --impl plain,tunde", "tuned"},
           {"--algo kmeans --init kmeans+", "kmeans++"},
           {"--algo kmeans --data blob", "blobs"},
           {"--algo vector --op norm2", "nrm2"},
           {"--algo itemsets --kind close", "closed"},
           {"suite smoek", "smoke"},
           {"report x.json --format tex", "text"}}) {
    const Outcome outcome = bench(split_words(line));
    EXPECT_EQ(outcome.status, 2) << line;
    EXPECT_THAT(outcome.err, HasSubstr("did you mean " + meant + "?")) << line;
  }
}

TEST(Suggestion, IsSilentWhenNothingIsNear) {
  for (const std::string& given : Words{"", "-", "sort", "x", std::string(1'000'000, 'k')}) {
    EXPECT_EQ(suggestion(given, {"kmeans", "vector", "k"}), "");
  }
  EXPECT_EQ(suggestion("xpu", {"cpu", "gpu", "all"}), "; did you mean cpu or gpu?");
}

TEST(Suggestion, MendsAnyOneSlip) {
  std::mt19937 random(1);  // NOLINT(cert-msc*,*-generator-seed): the test must repeat
  for (size_t trial = 0; trial < 400; ++trial) {
    const std::string meant = algorithm_names().at(random() % catalog().size());
    std::string typed = meant;
    const size_t at = random() % (typed.size() - 1);
    const auto letter = static_cast<char>('a' + (random() % 26));
    if (trial % 4 == 0) typed.erase(at, 1);
    if (trial % 4 == 1) typed.insert(at, 1, letter);
    if (trial % 4 == 2) typed[at] = letter;
    if (trial % 4 == 3) std::swap(typed[at], typed[at + 1]);
    EXPECT_EQ(suggestion(typed, algorithm_names()), "; did you mean " + meant + "?") << typed;
  }
}

}  // namespace
}  // namespace assay::test
