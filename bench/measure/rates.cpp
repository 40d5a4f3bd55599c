#include "bench/measure/rates.hpp"

#include <nlohmann/json.hpp>

namespace assay {

bool beats_the_memory(const Effort& effort, double seconds, size_t cache_bytes,
                      double rated_bandwidth) {
  return rated_bandwidth > 0 && effort.held_bytes > 8 * cache_bytes &&
         effort.bytes > rated_bandwidth * seconds *
                            (1 + (static_cast<double>(2 * cache_bytes) /
                                  static_cast<double>(effort.held_bytes)));
}

Json describe_rate(const Effort& effort, double seconds, size_t cache_bytes) {
  const auto each_second = [&](double amount) { return seconds > 0 ? amount / seconds : 0; };
  const bool cached = effort.held_bytes <= cache_bytes && !effort.cold;
  Json needs = Json::object();
  if (!cached) needs[effort.writes ? "copy" : "read"] = each_second(effort.bytes);
  // With few operations to a byte, the cache is the bound, and its rate is not measured.
  if (effort.operations > effort.bytes)
    needs[name_of(effort.dtype)] = each_second(effort.operations);
  return {{"bytes", each_second(effort.bytes)}, {"in_cache", cached}, {"needs", needs}};
}

Json describe_streaming(double bytes, double seconds) {
  return {{"bytes", bytes / seconds}, {"in_cache", false}, {"needs", {{"bus", bytes / seconds}}}};
}

void add_share(Json& rate, const Json& ceilings) {
  const Json needs = rate.at("needs");
  for (const auto& [name, needed] : needs.items()) {
    const double share = needed.get<double>() / ceilings.at(name).get<double>();
    if (share <= rate.value("share", 0.0)) continue;
    rate["bound"] = name;
    rate["share"] = share;
  }
}

}  // namespace assay
