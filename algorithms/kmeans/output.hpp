#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "algorithms/kmeans/problem.hpp"

namespace assay::kmeans {

/// Makes `folder`, and fails now if the answer could not be written there or would replace `input`.
void prepare_output(const std::filesystem::path& folder, const std::filesystem::path& input);

/// Writes labels.csv and centroids.csv.
void write_output(const std::filesystem::path& folder, const Problem& problem, ConstBytes answer,
                  const std::vector<std::string>& column_names);

}  // namespace assay::kmeans
