#include "algorithms/kmeans/output.hpp"

#include <fmt/compile.h>

#include "datasets/base/atomic_file.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/text/fields.hpp"

namespace assay::kmeans {
namespace {

namespace fs = std::filesystem;

constexpr const char* labels_name = "labels.csv";
constexpr const char* centroids_name = "centroids.csv";

template <class T>
void write_table(AtomicFile& file, const std::vector<std::string>& names, const T* values,
                 size_t rows) {
  fmt::memory_buffer text;
  const auto end_field = [&](size_t j) { text.push_back(j + 1 == names.size() ? '\n' : ','); };
  for (size_t j = 0; j < names.size(); ++j) {
    text.append(csv_field(names[j]));
    end_field(j);
  }
  for (size_t i = 0; i < rows; ++i) {
    for (size_t j = 0; j < names.size(); ++j) {
      fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), *values++);
      end_field(j);
    }
    if (text.size() > size_t{1} << 20 || i + 1 == rows) {
      file.write({text.data(), text.size()});
      text.clear();
    }
  }
}

}  // namespace

void prepare_output(const fs::path& folder, const fs::path& input) {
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
  AtomicFile labels(folder / labels_name);
  AtomicFile centroids(folder / centroids_name);
  write_table(labels, {"label"}, parts.labels, problem.n);
  write_table(centroids, column_names, parts.centroids, problem.k);
  labels.commit();
  centroids.commit();
}

}  // namespace assay::kmeans
