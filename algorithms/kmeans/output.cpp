#include "algorithms/kmeans/output.hpp"

#include <fmt/compile.h>
#include <fmt/ranges.h>

#include "datasets/base/atomic_file.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/base/shares.hpp"
#include "datasets/text/fields.hpp"

namespace assay::kmeans {
namespace {

namespace fs = std::filesystem;

constexpr const char* labels_name = "labels.csv";
constexpr const char* centroids_name = "centroids.csv";

void write_names(AtomicFile& file, std::vector<std::string> names) {
  std::ranges::transform(names, names.begin(), csv_field);
  file.write(fmt::format("{}\n", fmt::join(names, ",")));
}

template <class T>
void write_rows(AtomicFile& file, std::span<const T> values, size_t columns) {
  fmt::memory_buffer text;
  for (size_t at = 0, column = 0; at < values.size(); ++at) {
    fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), values[at]);
    column = column + 1 == columns ? 0 : column + 1;
    text.push_back(column == 0 ? '\n' : ',');
    if (text.size() > size_t{1} << 20 || at + 1 == values.size()) {
      file.write({text.data(), text.size()});
      text.clear();
    }
  }
}

}  // namespace

void prepare_output(const fs::path& folder, const fs::path& input) {
  if (job_ranks().index > 0) return;
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) fail(Exit::usage, "cannot make the folder {}: {}", folder.string(), error.message());
  for (const char* name : {labels_name, centroids_name}) {
    refuse_to_replace(folder / name, input);
    const AtomicFile trial(folder / name);
  }
}

void write_output(const fs::path& folder, const Problem& problem, ConstBytes answer,
                  const std::vector<std::string>& column_names) {
  const Answer parts(problem, answer);
  const ConstBytes own = std::as_bytes(std::span(parts.labels, problem.n));
  if (job_ranks().index > 0) {
    funnel(job_ranks(), own, {});
    return;
  }
  AtomicFile labels(folder / labels_name);
  AtomicFile centroids(folder / centroids_name);
  write_names(labels, {"label"});
  funnel(job_ranks(), own, [&](ConstBytes bytes) {
    write_rows<u32>(labels,
                    {reinterpret_cast<const u32*>(bytes.data()), bytes.size() / sizeof(u32)}, 1);
  });
  write_names(centroids, column_names);
  write_rows<double>(centroids, {parts.centroids, problem.k * problem.dims}, problem.dims);
  labels.commit();
  centroids.commit();
}

}  // namespace assay::kmeans
