#include <fmt/ranges.h>
#include <algorithm>
#include <ranges>
#include <set>

#include "bench/dashboard/views.hpp"
#include "bench/report/cases.hpp"
#include "bench/report/matrix_findings.hpp"
#include "datasets/base/fail.hpp"

namespace assay::dashboard {
namespace {

void require(bool sound, const Json& value, const char* kind) {
  if (!sound) fail(Exit::usage, "{:.40} is not {}", compact(value), kind);
}

const Json& list_at(const Json& object, const char* name) {
  require(object.at(name).is_array(), object.at(name), "a list");
  return object.at(name);
}

/// It may be null.
const Json& number_at(const Json& object, const std::string& name) {
  const Json& value = object.at(name);
  require(value.is_null() || (value.is_number() && value >= 0), value, "a number of 0 or more");
  return value;
}

const Row* row_in(const ResultFile& file, const Json& place) {
  if (!place.is_number_integer() || place < 0 || place >= file.rows.size()) {
    fail(Exit::usage, "there is no row {:.40}", compact(place));
  }
  return &file.rows[place.get<size_t>()];
}

/// Checks files, and adds what they hold that no file before them did.
class StudyReader {
 public:
  StudyReader(Studies& studies, RowTable& rows) : studies_(studies), rows_(rows) {}

  /// Returns what is damaged, if anything.
  std::string read(const ResultFile& file, size_t machine) {
    file_ = &file;
    machine_ = machine;
    const char* part = "crossovers";
    try {
      require(file.crossovers.is_null() || file.crossovers.is_array(), file.crossovers, "a list");
      for (const Json& curve : file.crossovers) add_sweep(curve);
      part = "matrix";
      require(file.matrix.is_null() || file.matrix.is_array(), file.matrix, "a list");
      for (const Json& study : file.matrix) add_matrix(study);
      part = "ceilings";
      require(file.ceilings.is_null() || file.ceilings.is_object(), file.ceilings, "an object");
      for (const auto& item : file.ceilings.items()) add_ceilings(item.key(), item.value());
    } catch (const Error& error) {
      return fmt::format("in `{}`, {}", part, error.what());
    } catch (const Json::exception& error) {
      const std::string_view message = error.what();
      return fmt::format("in `{}`, {}", part, message.substr(message.find("] ") + 2));
    }
    return "";
  }

 private:
  bool is_new(const char* kind, const std::set<std::string>& keys) {
    return shown_.insert(fmt::format("{} {} {}", kind, machine_, fmt::join(keys, "\n"))).second;
  }

  void add_sweep(const Json& curve) {
    Json sweep{{"compared", number_at(curve, "compared")}};
    for (const char* measure : {"compute", "total", "cold"}) {
      const bool level = curve.contains("level") && curve["level"].at(measure).get<bool>();
      sweep[measure] = {{"from", number_at(curve, measure)}, {"level", level}};
    }
    const Json& sizes = list_at(curve, "sizes");
    Json points = Json::array();
    std::set<std::string> cases;
    for (const Row& row : file_->rows) {
      if (row.impl != "tuned" || row.workload.value("op", Json()) != curve.at("op")) continue;
      const Json n = number_at(row.workload, "n");
      points.push_back(Json::array({n, rows_.place(&row)}));
      // Where a sweep ends depends on its budget, so its start identifies it.
      if (n == sizes.at(0)) cases.insert(work_key(row) + row.device);
    }
    if (cases.empty()) fail(Exit::usage, "a curve has no row of its first size");
    sweep["points"] = std::move(points);
    if (is_new("sweep", cases)) studies_.sweeps.push_back(std::move(sweep));
  }

  void add_matrix(const Json& study) {
    Json places = Json::array();
    std::set<std::string> cases;
    for (const Json& place : list_at(study, "rows")) {
      places.push_back(rows_.place(row_in(*file_, place)));
      cases.insert(case_key(*row_in(*file_, place)));
    }
    Json pairs = Json::array();
    for (const Json& pair : list_at(study, "pairs")) {
      const Row* base = row_in(*file_, pair.at("base"));
      const Row* other = row_in(*file_, pair.at("other"));
      const bool against_itself = case_key(*base) == case_key(*other);
      if (against_itself) cases.insert("against itself");
      pairs.push_back({{"base", rows_.place(base)},
                       {"other", rows_.place(other)},
                       {"ratio", number_at(pair, "ratio")},
                       {"low", number_at(pair, "low")},
                       {"high", number_at(pair, "high")},
                       {"verdict", pair_verdict(pair, against_itself)},
                       {"differs", pair.at("same_speed") == false && pair.at("same_code") == false},
                       {"functions", pair.value("functions", std::vector<std::string>())}});
    }
    if (!places.empty() && is_new("matrix", cases)) {
      studies_.matrices.push_back({{"rows", std::move(places)}, {"pairs", std::move(pairs)}});
    }
  }

  void add_ceilings(const std::string& backend, const Json& rates) {
    if (rates.is_null()) return;  // They could not be measured.
    require(rates.is_object(), rates, "an object");
    for (const auto& rate : rates.items()) number_at(rates, rate.key());
    const auto row = std::ranges::find(file_->rows, backend, &Row::backend);
    const std::string device = row == file_->rows.end() ? "" : row->device;
    if (!is_new("ceilings", {backend + '\n' + device})) return;
    studies_.ceilings.push_back(
        {{"machineAt", machine_}, {"backend", backend}, {"device", device}, {"rates", rates}});
  }

  Studies& studies_;
  RowTable& rows_;
  std::set<std::string> shown_;
  const ResultFile* file_ = nullptr;
  size_t machine_ = 0;
};

}  // namespace

Studies study_views(const Archive& archive, RowTable& rows) {
  Studies studies;
  StudyReader reader(studies, rows);
  std::vector<std::string> faults;
  for (size_t machine = 0; machine < archive.machines().size(); ++machine) {
    for (const Commit& commit : archive.machines()[machine].commits | std::views::reverse) {
      for (const ResultFile* file : commit.files | std::views::reverse) {
        const std::string fault = reader.read(*file, machine);
        if (fault.empty()) continue;
        faults.push_back(fmt::format("{} is damaged: {}", file->path.string(), fault));
      }
    }
  }
  if (!faults.empty()) fail(Exit::usage, "{}", fmt::join(faults, "\nbench: "));
  return studies;
}

}  // namespace assay::dashboard
