#include "bench/report/matrix_findings.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "bench/report/ratio.hpp"

namespace assay {
namespace {

/// Sentences, each said once of all the cells that it is true of.
class Remarks {
 public:
  void add(const std::string& cell, const std::string& sentence) {
    auto known = std::ranges::find(remarks_, sentence, &Remark::first);
    if (known == remarks_.end()) known = remarks_.insert(known, {sentence, {}});
    if (!std::ranges::contains(known->second, cell)) known->second.push_back(cell);
  }

  [[nodiscard]] std::string text() const {
    std::string text;
    for (const auto& [sentence, cells] : remarks_) {
      text += fmt::format("  {}: {}.\n", fmt::join(cells, ", "), sentence);
    }
    return text;
  }

 private:
  using Remark = std::pair<std::string, std::vector<std::string>>;
  std::vector<Remark> remarks_;
};

bool compares_units(const MatrixLine& line) {
  return line.pair != nullptr &&
         line.base->at("cell").at("unit") != line.row->at("cell").at("unit");
}

bool loses_eigen_simd(const MatrixLine& line) {
  const auto has_simd = [](const Json* row) {
    return row->at("cell").at("seen").value("eigen_simd", false);
  };
  return has_simd(line.base) && !has_simd(line.row);
}

/// The usual puzzle: .cpp with no flags against .cu with -O3.
std::string unequal_flags(const std::vector<MatrixLine>& pairs) {
  constexpr std::string_view no_flags = "default";
  const auto flags = [](const MatrixLine& line) { return flags_of(*line.row); };
  const auto bare = std::ranges::find_if(
      pairs, [&](const std::string& name) { return name.starts_with(no_flags); }, flags);
  if (bare == pairs.end()) return "";
  const std::string compiler = flags(*bare).substr(no_flags.size());
  const auto optimised = std::ranges::find(pairs, "O3" + compiler, flags);
  if (optimised == pairs.end()) return "";
  const double gap = compute_of(*bare->base) / compute_of(*optimised->row);
  if (gap < level_within) return "";
  const bool same = optimised->pair->at("same_code") || optimised->pair->at("same_speed") == true;
  return fmt::format("  With no flags, .cpp takes {:.1f}x the time of .cu at O3. {}.\n", gap,
                     same
                         ? "At equal flags they are level, so the flags are the whole cause"
                         : fmt::format("The flags make {:.1f}x, and the unit {:.2f}x",
                                       compute_of(*bare->base) / compute_of(*optimised->base),
                                       compute_of(*optimised->base) / compute_of(*optimised->row)));
}

}  // namespace

std::string pair_verdict(const Json& pair, bool against_itself) {
  if (against_itself)
    return pair.at("same_speed") == false ? "a false difference" : "no difference";
  if (pair.at("same_code")) return "identical code";
  if (pair.at("same_speed").is_null()) return "different code, too noisy to tell";
  return pair.at("same_speed") ? "different code, same speed" : "different code and speed";
}

std::string differences(const std::vector<MatrixLine>& lines) {
  Remarks remarks;
  for (const MatrixLine& line : lines) {
    if (line.pair == nullptr || !line.pair->contains("functions")) continue;
    if (loses_eigen_simd(line)) {
      remarks.add(flags_of(*line.row),
                  "Eigen turns its SIMD off when nvcc compiles it; -DEIGEN_NO_CUDA turns it on");
    }
    const std::vector<std::string> names = line.pair->at("functions");
    remarks.add(
        flags_of(*line.row),
        fmt::format("the code differs most in {}",
                    fmt::join(std::span(names).first(lesser<size_t>(names.size(), 3)), ", ")));
  }
  return remarks.text();
}

std::string shares_of_spread(const std::vector<MatrixLine>& lines) {
  std::vector<MatrixLine> pairs;
  std::ranges::copy_if(lines, std::back_inserter(pairs), compares_units);
  if (pairs.size() < 2) return "";
  // The variance of the times' logarithms, between rows and within them.
  std::vector<double> middles;
  double mean = 0;
  double within = 0;
  double widest = 0;
  for (const MatrixLine& line : pairs) {
    const double gap = std::log(line.pair->at("ratio").get<double>());
    middles.push_back(std::log(compute_of(*line.base)) + (gap / 2));
    mean += middles.back() / static_cast<double>(pairs.size());
    within += gap * gap / 2;
    widest = std::max(widest, std::abs(gap));
  }
  double between = 0;
  for (const double middle : middles) between += 2 * (middle - mean) * (middle - mean);
  const auto [least, most] = std::ranges::minmax(middles);
  const double share = 100 * between / (between + within);
  return fmt::format(
             "  Of the spread, {:.1f}% is due to the flags (up to {:.1f}x) and {:.1f}% to the unit "
             "and noise (up to {:.2f}x).\n",
             share, std::exp(most - least), 100 - share, std::exp(widest)) +
         unequal_flags(pairs);
}

std::string changed_answers(const std::vector<MatrixLine>& lines) {
  std::vector<const Json*> rows;
  for (const MatrixLine& line : lines) {
    if (line.base != nullptr) rows.push_back(line.base);
    rows.push_back(line.row);
  }
  const Json* usual = nullptr;
  for (const Json* row : rows) {
    const bool better = usual == nullptr || (flags_of(*row) == "O3" && flags_of(*usual) != "O3");
    if (row->contains("answer") && better) usual = row;
  }
  Remarks remarks;
  for (const Json* row : rows) {
    const std::string cell =
        fmt::format("{} .{}", flags_of(*row), row->at("cell").value("unit", ""));
    const std::string status = row->at("status");
    if (!row->at("verified")) remarks.add(cell, status + ": " + row->value("reason", ""));
    if (usual == nullptr || !row->contains("answer")) continue;
    if (row->value("answer_varies", false)) {
      remarks.add(cell, "the answer varies from run to run");
    } else if (!usual->value("answer_varies", false) && row->at("answer") != usual->at("answer")) {
      remarks.add(cell,
                  fmt::format("the answer is not that of {}, and is {}", flags_of(*usual), status));
    }
  }
  const std::string text = remarks.text();
  return text.empty() && rows.size() > 1 ? "  Every cell gave the same answer.\n" : text;
}

}  // namespace assay
