#include "algorithms/settings.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "datasets/base/atomic_file.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/text/fields.hpp"

namespace assay {
namespace {

/// Moves the decimal point in the text, so that no count passes through a double.
std::optional<u64> parse_count(std::string text) {
  const size_t suffix =
      text.empty() ? std::string::npos : std::string_view("kKMG").find(text.back());
  size_t zeros = 0;
  if (suffix != std::string::npos) {
    zeros = 3 * std::max<size_t>(suffix, 1);
    text.pop_back();
  }
  if (const size_t point = text.find('.'); point != std::string::npos) {
    const size_t decimals = text.size() - point - 1;
    if (decimals > zeros) return std::nullopt;
    zeros -= decimals;
    text.erase(point, 1);
  }
  if (text.empty()) return std::nullopt;
  text.append(zeros, '0');
  u64 value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || *end != '\0') return std::nullopt;
  return value;
}

}  // namespace

Names words_in(std::string_view value) {
  std::vector<std::string_view> alternatives;
  split(value, '|', alternatives);
  std::erase_if(alternatives, [](std::string_view word) { return word != lowered(word); });
  return {alternatives.begin(), alternatives.end()};
}

std::optional<std::string> Settings::text(const std::string& name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) return std::nullopt;
  return found->second;
}

std::optional<u64> Settings::count(const std::string& name, u64 least) const {
  const auto given = text(name);
  if (!given) return std::nullopt;
  const auto value = parse_count(*given);
  if (!value || *value < least) {
    fail(Exit::usage, "--{} is {}; it must be a whole number of at least {}, such as 100 or 250k",
         name, printable(*given), least);
  }
  return value;
}

std::optional<u64> Settings::size(const std::string& name) const {
  const auto given = text(name);
  if (!given) return std::nullopt;
  const size_t end = std::min(given->find_first_not_of("0123456789."), given->size());
  std::string unit = lowered(trimmed(given->substr(end)));
  if (unit.ends_with('b')) unit.pop_back();
  const double base = unit.size() == 2 && unit[1] == 'i' ? 1024 : 1000;
  const size_t power = unit.empty() ? 0 : std::string_view("kmgt").find(unit[0]) + 1;
  const double bytes = parse_number(given->substr(0, end), '.').value_or(0) * std::pow(base, power);
  if (bytes < 1 || bytes > 1e18 ||
      unit.size() != (power > 0 ? 1U : 0U) + (base == 1024 ? 1U : 0U)) {
    fail(Exit::usage, "--{} is {}; it must be a size, such as 500M or 2GiB", name,
         printable(*given));
  }
  return static_cast<u64>(bytes);
}

std::optional<std::string> Settings::choice(const std::string& name, const Names& allowed) const {
  auto given = text(name);
  if (given) require_one_of(name, *given, allowed);
  return given;
}

std::optional<std::string> Settings::choice(const std::string& name,
                                            std::span<const Option> options) const {
  return choice(name, words_in(std::ranges::find(options, name, &Option::name)->value));
}

std::vector<std::string> Settings::list(const std::string& name) const {
  const auto given = text(name);
  std::vector<std::string_view> fields;
  if (given && !split(*given, ',', fields)) fail(Exit::usage, "--{} has an open quote", name);
  std::vector<std::string> items(fields.size());
  std::ranges::transform(fields, items.begin(), unescaped);
  return items;
}

Names Settings::choices(const std::string& name, const Names& allowed) const {
  std::vector<std::string> items = list(name);
  for (const std::string& item : items) require_one_of(name, item, allowed);
  return items;
}

std::optional<Dtype> Settings::dtype() const {
  const auto name = choice("dtype", words_in(dtype_value));
  if (!name) return std::nullopt;
  return *name == "f32" ? Dtype::f32 : Dtype::f64;
}

Settings Settings::with(const std::string& name, std::string value) const {
  Settings changed = *this;
  changed.values_[name] = std::move(value);
  return changed;
}

Settings Settings::without(std::span<const Option> options) const {
  Settings rest = *this;
  for (const Option& option : options) rest.values_.erase(option.name);
  return rest;
}

u64 Settings::rows_to_generate(u64 usual, u64 least) const {
  const auto rows = count("rows");
  const u64 n = count("n", least).value_or(rows.value_or(usual));
  return std::min(n, rows.value_or(n));
}

std::optional<char> Settings::delimiter() const {
  const auto name = choice("delimiter", words_in(delimiter_option.value));
  if (!name) return std::nullopt;
  return std::ranges::find(delimiters, *name, &Delimiter::name)->mark;
}

std::optional<bool> Settings::header() const {
  const auto answer = choice("header", words_in(header_option.value));
  if (!answer) return std::nullopt;
  return *answer == "yes";
}

void Settings::check_destinations(std::vector<std::string> more_inputs) const {
  namespace fs = std::filesystem;
  std::map<fs::path, std::string> taken;
  for (const char* input : {"input", "init"}) more_inputs.push_back(text(input).value_or(""));
  for (const std::string name : {"json", "markdown", "output", "save-data"}) {
    const auto path = text(name);
    if (!path) continue;
    if (*path == "-" && name != "json" && name != "markdown")
      fail(Exit::usage, "--{} needs a name, such as /dev/stdout", name);
    for (const std::string& input : more_inputs) {
      if (*path != "-") refuse_to_replace(*path, input);
    }
    const fs::path given = *path == "-" ? "/dev/stdout" : *path;
    std::error_code unresolved;
    const fs::path real = fs::weakly_canonical(fs::absolute(given, unresolved), unresolved);
    const auto [other, fresh] = taken.emplace(unresolved ? given : real, name);
    if (!fresh) fail(Exit::usage, "--{} and --{} name the same file", other->second, name);
  }
}

void Settings::forbid(std::initializer_list<const char*> names, std::string_view reason) const {
  for (const char* name : names) {
    if (has(name)) fail(Exit::usage, "--{} {}", name, reason);
  }
}

}  // namespace assay
