#include <fmt/format.h>

#include "tests/support/support.hpp"

namespace assay::dashboard {
namespace {

using testing::HasSubstr;
using testing::Not;

Json stored_row(const std::string& backend, double seconds, const std::string& impl = "tuned") {
  Json row = Json::parse(R"({"algo": "sorting", "threads": 2, "status": "exact", "verified": true,
      "cell": {"unit": "cpp", "flags": "O3", "command": "c++ -O3", "code_hash": "aa"},
      "workload": {"source": "keys", "n": 1000}})");
  row["backend"] = backend;
  row["impl"] = impl;
  if (backend == "gpu") row["device"] = "Card";
  const auto set = [&](const char* phase, double time) {
    row["seconds"][phase]["median"] = time;
    row["seconds"][phase]["samples"].push_back(time);
  };
  const double upload = backend == "gpu" ? 1 : 0;
  set("upload", upload);
  set("compute", seconds);
  set("download", 0);
  set("total", seconds + upload);
  return row;
}

/// `value`, with the JSON of `patch` merged in.
Json patched(Json value, const std::string& patch) {
  value.merge_patch(Json::parse(patch));
  return value;
}

class Dashboard : public testing::Test {
 protected:
  /// Each file is newer than the last, and its name sorts before the last's.
  std::string add(int commit, const std::vector<Json>& rows, const std::string& patch = "{}") {
    Json file = Json::parse(R"({"schema": 1, "machine": {"id": "m", "cpu": "Chip"}})");
    file["date"] = fmt::format("2026-01-01T00:{:02}:{:02}Z", files / 60, files % 60);
    file["commit"] = fmt::format("c{}", commit);
    file["results"] = rows;
    return results.write(fmt::format("{}.json", 999 - files++), patched(file, patch).dump());
  }

  test::Outcome make(const std::string& prefix = "") {
    return test::bench({"dashboard", results.folder(), "--out", site.folder()}, prefix);
  }

  std::string page() { return read_file(site.folder() / "index.html"); }

  Json block(const std::string& name) {
    const std::string html = page();
    const size_t start = html.find('>', html.find("id=\"data-" + name)) + 1;
    return Json::parse(html.substr(start, html.find('<', start) - start));
  }

  test::Scratch results;
  test::Scratch site;
  int files = 0;
};

TEST_F(Dashboard, HostNamesShareASeries) {
  for (int i = 0; i < 12; ++i) {
    add(i, {stored_row("cpu", i < 6 ? 1 : 1.3)},
        fmt::format(R"({{"machine": {{"host": "runner-{}"}}}})", i));
  }
  EXPECT_THAT(make().out, HasSubstr("30% slower at c6; same code hash and compile line"));
  EXPECT_EQ(block("history").size(), 1);
}

TEST_F(Dashboard, ProcessorsAndCardsAreNeverJoined) {
  for (int i = 0; i < 6; ++i) {
    add(i, {stored_row("cpu", 1), stored_row("gpu", 1),
            patched(stored_row("gpu", 9), R"({"device": "Other card"})")});
  }
  for (int i = 6; i < 12; ++i) add(i, {stored_row("cpu", 2)}, R"({"machine": {"cpu_model": "2"}})");
  EXPECT_THAT(make().out, HasSubstr("No regression"));
  EXPECT_EQ(block("history").size(), 4);
}

TEST_F(Dashboard, FilesOfOneCommitAreOnePoint) {
  for (int i = 0; i < 6; ++i) add(i, {stored_row("cpu", 1)});
  for (const double seconds : {2, 3, 7}) add(6, {stored_row("cpu", seconds)});
  EXPECT_THAT(make().out, HasSubstr("No regression"));
  const Json points = block("history")[0][3];
  ASSERT_EQ(points.size(), 7);
  EXPECT_EQ(points[6][4], 3);
}

TEST_F(Dashboard, AChangeOfBuildIsShownBesideAStep) {
  for (int i = 0; i < 12; ++i) {
    add(i, {patched(stored_row("cpu", i < 6 ? 1 : 2),
                    i < 6 ? "{}" : R"({"cell": {"command": "c++ -O1"}})"),
            patched(stored_row("gpu", i < 6 ? 1 : 3),
                    i < 7 ? "{}" : R"({"cell": {"code_hash": "bb"}})")});
  }
  const std::string out = make().out;
  EXPECT_THAT(out, HasSubstr("2 regressions"));
  EXPECT_THAT(out, HasSubstr("2.0x slower at c6; the compile line changed\n"));
  EXPECT_THAT(out, HasSubstr("3.0x slower at c6; the code hash changed within two commits"));
}

TEST_F(Dashboard, ALostCellOrLostThreadsStayInTheirSeries) {
  for (int i = 0; i < 12; ++i) {
    add(i, {patched(stored_row("cpu", i < 6 ? 1 : 2),
                    i < 6 ? "{}" : R"({"threads": 1, "cell": {"flags": "O2"}})")});
  }
  EXPECT_THAT(make().out, HasSubstr("2.0x slower at c6; threads went from 2 to 1"));
}

TEST_F(Dashboard, SlowerTransfersAreCaught) {
  for (int i = 0; i < 12; ++i) {
    add(i,
        {patched(stored_row("gpu", 1), i < 6 ? "{}" : R"({"seconds": {"total": {"median": 4}}})")});
  }
  EXPECT_THAT(make().out, HasSubstr("2.0x slower with transfers at c6"));
}

TEST_F(Dashboard, DisturbedRowsAreNotEvidence) {
  for (int i = 0; i < 6; ++i) add(i, {stored_row("cpu", 1)});
  for (int i = 6; i < 12; ++i) add(i, {patched(stored_row("cpu", 2), R"({"waited": 0.5})")});
  EXPECT_THAT(make().out, HasSubstr("No regression"));
  EXPECT_EQ(block("history")[0][3].size(), 12);
}

TEST_F(Dashboard, FaultsStayVisible) {
  add(0, {stored_row("cpu", 1), stored_row("cpu", 1, "plain"), stored_row("gpu", 1)});
  add(1, {patched(stored_row("cpu", 1), R"({"status": "failed", "reason": "crashed"})"),
          patched(stored_row("cpu", 1, "plain"), R"({"status": "inaccurate", "reason": "off"})")});
  add(1, {stored_row("cpu", 1)});
  const std::string out = make().out;
  EXPECT_THAT(out, HasSubstr("failed at c1: crashed"));
  EXPECT_THAT(out, HasSubstr("inaccurate at c1: off"));
  EXPECT_THAT(out, HasSubstr("ran without the Card at c1"));
  EXPECT_EQ(block("versus")[0][4], "no GPU row");
  EXPECT_EQ(block("about")["machines"][0]["idleCards"].size(), 1);
}

TEST_F(Dashboard, AHeadlineIsTunedAgainstTunedOnAllThreads) {
  add(0, {stored_row("cpu", 4), patched(stored_row("cpu", 8), R"({"threads": 1})"),
          stored_row("gpu", 1), stored_row("emulated", 50, "plain"),
          patched(stored_row("cpu", 40, "library"), R"({"status": "inaccurate"})")});
  ASSERT_EQ(make().status, 0);
  EXPECT_EQ(block("versus").dump(), R"([[0,1,4.0,2.0,""]])");
  EXPECT_EQ(block("peers").dump(), R"([[0,2,null,"cpu library is inaccurate"]])");
}

TEST_F(Dashboard, UnequalWorkHasNoRatio) {
  add(0, {stored_row("cpu", 4), patched(stored_row("gpu", 1), R"({"workload": {"n": 9}})")});
  ASSERT_EQ(make().status, 0);
  EXPECT_EQ(block("versus").dump(), R"([[0,1,null,null,"the work differs in n"]])");
}

TEST_F(Dashboard, CeilingsThatCouldNotBeMeasuredAreNoDamage) {
  Json file = Json::parse(read_file(add(0, {stored_row("cpu", 1)})));
  file["ceilings"]["cpu"] = nullptr;
  (void)results.write("other.json", file.dump());
  EXPECT_EQ(make().status, 0);
}

TEST_F(Dashboard, EveryDamagedStudyIsNamed) {
  Words damaged;
  for (const char* patch :
       {R"({"matrix": 3})", R"({"matrix": [{"rows": [1], "pairs": []}]})",
        R"({"matrix": [{"rows": [0], "pairs": [{"base": 0, "other": -1}]}]})",
        R"({"matrix": [{"rows": [0], "pairs": [{"base": 0, "other": 0, "ratio": "x"}]}]})",
        R"({"crossovers": [{"op": null}]})", R"({"crossovers": {}})", R"({"ceilings": []})",
        R"({"ceilings": {"cpu": {"read": "fast"}}})"}) {
    damaged.push_back(add(0, {stored_row("cpu", 1)}, patch));
  }
  const test::Outcome outcome = make();
  EXPECT_EQ(outcome.status, 2);
  for (const std::string& path : damaged) EXPECT_THAT(outcome.err, HasSubstr(path + " is damaged"));
  EXPECT_TRUE(site.names().empty());
}

TEST_F(Dashboard, ANewerSchemaIsNamedAndTheOldSiteKept) {
  add(0, {stored_row("cpu", 1)});
  ASSERT_EQ(make().status, 0);
  const std::string before = page();
  const std::string newer = add(1, {}, R"({"schema": 2})");
  EXPECT_THAT(make().err, HasSubstr(newer + " has schema 2"));
  EXPECT_TRUE(page() == before);
}

TEST_F(Dashboard, ItReplacesOnlyItsOwnPage) {
  add(0, {stored_row("cpu", 1)});
  const std::string other = site.write("notes.txt", "mine");
  ASSERT_EQ(make().status, 0);
  ASSERT_EQ(make().status, 0);
  EXPECT_EQ(read_file(other), "mine");
  EXPECT_EQ(page().find(results.folder()), std::string::npos);
  EXPECT_EQ(page().find(test::build_folder()), std::string::npos);
  const std::string own = site.write("index.html", "my home page");
  EXPECT_EQ(make().status, 2);
  EXPECT_EQ(read_file(own), "my home page");
}

TEST_F(Dashboard, AnAbsentChartLibraryNamesItsPackage) {
  add(0, {stored_row("cpu", 1)});
  const test::Outcome outcome = make("ASSAY_CHART_JS=absent.js");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("libjs-chart.js"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("Open")));
}

}  // namespace
}  // namespace assay::dashboard
