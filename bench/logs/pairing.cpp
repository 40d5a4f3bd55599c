#include "bench/logs/pairing.hpp"

#include <unordered_map>
#include <utility>

namespace assay::explain {
namespace {

using Unit = std::pair<const std::string, size_t>;

std::vector<const Unit*> units_of(const Log& log) {
  std::vector<const Unit*> units;
  units.reserve(log.units.size());
  for (const Unit& unit : log.units) units.push_back(&unit);
  return units;
}

/// The last `depth` parts of a path.
std::string_view tail_of(std::string_view path, int depth, bool with_extension) {
  if (!with_extension) path = path.substr(0, path.rfind('.'));
  size_t start = path.size();
  for (int part = 0; part < depth; ++part) {
    start = start == 0 ? std::string::npos : path.rfind('/', start - 1);
    if (start == std::string::npos) return path;
  }
  return path.substr(start + 1);
}

}  // namespace

Pairing pair_sources(const Log& a, const Log& b) {
  Pairing pairing;
  std::vector<const Unit*> left = units_of(a);
  std::vector<const Unit*> right = units_of(b);
  for (const int depth : {64, 6, 4, 3, 2, 1}) {
    for (const bool with_extension : {true, false}) {
      std::unordered_multimap<std::string_view, const Unit**> waiting(right.size());
      for (const Unit*& unit : right) {
        waiting.emplace(tail_of(unit->first, depth, with_extension), &unit);
      }
      std::erase_if(left, [&](const Unit* unit) {
        const auto match = waiting.find(tail_of(unit->first, depth, with_extension));
        if (match == waiting.end()) return false;
        pairing[{unit->second, std::exchange(*match->second, nullptr)->second}].push_back(
            unit->first);
        waiting.erase(match);
        return true;
      });
      std::erase(right, nullptr);
    }
  }
  return pairing;
}

std::map<size_t, Words> sources_by_recipe(const Log& log) {
  std::map<size_t, Words> sources;
  for (const auto& [source, recipe] : log.units) sources[recipe].push_back(source);
  return sources;
}

}  // namespace assay::explain
