#include "algorithms/itemsets/save.hpp"

#include <fmt/compile.h>

#include "datasets/base/atomic_file.hpp"

namespace assay::itemsets {

void write_fimi(const std::string& path, const Baskets& baskets) {
  AtomicFile file(path);
  const auto starts = baskets.starts.as<u32>();
  const auto items = baskets.items.as<u32>();
  fmt::memory_buffer text;
  for (size_t i = 0; i < baskets.n; ++i) {
    for (size_t at = starts[i]; at < starts[i + 1]; ++at) {
      if (at > starts[i]) text.push_back(' ');
      fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), items[at]);
    }
    text.push_back('\n');
    if (text.size() > size_t{1} << 20 || i + 1 == baskets.n) {
      file.write({text.data(), text.size()});
      text.clear();
    }
  }
  file.commit();
}

}  // namespace assay::itemsets
