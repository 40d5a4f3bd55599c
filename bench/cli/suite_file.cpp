#include "bench/cli/suite_file.hpp"

#include <fmt/ranges.h>
#include <charconv>
#include <set>

#include "bench/cli/options.hpp"
#include "bench/cli/selection.hpp"
#include "bench/report/results.hpp"
#include "bench/toolchain/installed.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/text/fields.hpp"

namespace assay {
namespace {

std::filesystem::path suite_folder() { return installed("share/assay/suites"); }

std::string option_text(const std::string& key, const Json& value) {
  if (!value.is_string() && !value.is_number()) {
    fail(Exit::usage, "`{}` must be text or a number", printable(key));
  }
  if (value.is_number_float()) {  // In full, as an option takes no exponent.
    std::array<char, 512> text{};
    return {
        text.data(),
        std::to_chars(text.begin(), text.end(), value.get<double>(), std::chars_format::fixed).ptr};
  }
  return value.is_string() ? value.get<std::string>() : value.dump();
}

SuiteEntry read_entry(const Json& workload, const std::filesystem::path& folder,
                      const Settings& given) {
  if (!workload.is_object() || !workload.contains("algo")) {
    fail(Exit::usage, "it must be an object with at least `algo`");
  }
  Settings::Values values;
  for (const auto& [key, value] : workload.items()) values[key] = option_text(key, value);
  const auto name = values.extract("name");
  Settings(values).forbid({"json", "output", "save-data", "once", "repeats"}, "is not for a suite");
  if (values.contains("input")) {
    values["input"] = folder / values["input"];
    if (!std::filesystem::is_regular_file(values["input"])) {
      fail(Exit::usage, "its input, {}, is not a file", values["input"]);
    }
  }
  if (values.contains("init") && std::filesystem::exists(folder / values["init"])) {
    values["init"] = folder / values["init"];
  }
  for (const auto& [key, value] : given.values()) values[key] = value;
  const Settings settings(values);
  variants_of(algorithm_in(settings), settings);
  const Wanted wanted(settings);
  settings.check_destinations();
  values.erase("json");
  return {name ? name.mapped() : "", Settings(values)};
}

void read_heading(const Json& stored, Suite& suite) {
  if (!stored.contains("workloads") || !stored["workloads"].is_array() ||
      stored["workloads"].empty()) {
    fail(Exit::usage, "it needs a list of `workloads`");
  }
  for (const auto& [key, value] : stored.items()) {
    if (key == "summary") {
      suite.summary = option_text(key, value);
    } else if (key == "processes") {
      if (!value.is_number_unsigned() || value < 1 || value > 1000) {
        fail(Exit::usage, "`processes` must be from 1 to 1000");
      }
      suite.processes = value;
    } else if (key != "workloads") {
      fail(Exit::usage, "`{}` is not one of summary, processes and workloads{}", printable(key),
           suggestion(key, {"summary", "processes", "workloads"}));
    }
  }
}

}  // namespace

std::vector<std::string> suite_names() {
  std::set<std::string> names;
  std::error_code absent;
  for (const std::filesystem::path& path :
       std::filesystem::directory_iterator(suite_folder(), absent)) {
    names.insert(path.stem());
  }
  return {names.begin(), names.end()};
}

Suite read_suite(const std::string& name, const Settings& given) {
  given.forbid({"algo", "output", "save-data", "once", "repeats"}, "is not for a suite");
  refuse_workload_options(given, "belongs in the suite's file");
  const std::vector<std::string> names = suite_names();
  Suite suite{std::ranges::contains(names, name) ? (suite_folder() / (name + ".json")).string()
                                                 : name};
  if (!std::filesystem::exists(suite.path)) {
    fail(Exit::usage, "{} is neither a file nor one of the suites: {}{}", name,
         fmt::join(names, ", "), suggestion(name, names));
  }
  const Json stored = read_json(suite.path);
  std::string place = name;
  try {
    read_heading(stored, suite);
    for (const Json& workload : stored["workloads"]) {
      place = fmt::format("{}, workload {}", name, suite.entries.size() + 1);
      suite.entries.push_back(read_entry(
          workload,
          std::filesystem::weakly_canonical(std::filesystem::absolute(suite.path).parent_path()),
          given));
    }
  } catch (const Error& error) {
    fail(error.status(), "{}: {}", place, error.what());
  }
  return suite;
}

std::string name_in_suite(const SuiteEntry& entry, const Settings& variant) {
  std::string name = entry.name;
  for (const auto& [key, value] : variant.values()) {
    const auto whole = entry.settings.text(key);
    if (!name.empty() && whole && whole != value) name += ' ' + value;
  }
  return name;
}

}  // namespace assay
