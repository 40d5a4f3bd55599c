#include "bench/dashboard/changes.hpp"

#include <cmath>
#include <limits>
#include <numbers>

#include "bench/report/ratio.hpp"
#include "bench/report/statistics.hpp"

namespace assay::dashboard {
namespace {

using std::size_t;
using Logs = std::vector<double>;

constexpr size_t shortest_drift = 8;

double real(size_t count) { return static_cast<double>(count); }

/// A few points can agree by luck, so the usual noise between processes counts as three more.
double with_usual_noise(double squares, double freedom) {
  constexpr double usual = 0.05;
  constexpr double weight = 3;
  return std::sqrt((squares + weight * usual * usual) / (freedom + weight));
}

/// From the differences of neighbours, most of which no step, drift or outlier touches.
double neighbour_noise(const Logs& logs) {
  Logs gaps;
  for (size_t i = 1; i < logs.size(); ++i) gaps.push_back(std::abs(logs[i] - logs[i - 1]));
  if (gaps.size() < 4) return with_usual_noise(0, 0);
  const double spread = median(gaps) / (0.6745 * std::numbers::sqrt2);
  return with_usual_noise(spread * spread * real(gaps.size()), real(gaps.size()));
}

/// Hampel's filter. A median of five removes runs of one or two points, and keeps a step sharp.
Logs without_outliers(const Logs& logs, double noise) {
  const size_t width = std::min<size_t>(5, logs.size());
  Logs kept = logs;
  for (size_t i = 0; i < logs.size(); ++i) {
    const double* first = &logs[std::min(i - std::min<size_t>(i, 2), logs.size() - width)];
    const double usual = median({first, first + width});
    if (std::abs(logs[i] - usual) > 3 * noise) kept[i] = usual;
  }
  return kept;
}

/// A level or a straight line through the points from `begin` up to `end`.
struct Piece {
  size_t begin = 0;
  size_t end = 0;
  double mean = 0;
  double slope = 0;
  double cost = 0;

  [[nodiscard]] double at(size_t i) const {
    return mean + slope * (real(i) - real(begin + end - 1) / 2);
  }
  /// Of the fit at either end, in units of one point's variance.
  [[nodiscard]] double end_variance() const { return (slope == 0 ? 1 : 4) / real(end - begin); }
};

/// Least squares on any stretch, in constant time.
class Fitter {
 public:
  explicit Fitter(const Logs& logs) : sums_(1) {
    for (size_t i = 0; i < logs.size(); ++i) {
      const Sums last = sums_.back();
      sums_.push_back({last.y + logs[i], last.xy + real(i) * logs[i], last.yy + logs[i] * logs[i]});
    }
  }

  /// It slopes only if that saves more than `price` in squared error.
  [[nodiscard]] Piece fit(size_t begin, size_t end, double price) const {
    const double n = real(end - begin);
    const double y = sums_[end].y - sums_[begin].y;
    Piece piece{begin, end, y / n};
    piece.cost = sums_[end].yy - sums_[begin].yy - y * piece.mean;
    const double xy = sums_[end].xy - sums_[begin].xy - y * real(begin + end - 1) / 2;
    const double xx = n * (n * n - 1) / 12;
    if (end - begin >= shortest_drift && xy * xy > price * xx) {
      piece.slope = xy / xx;
      piece.cost += price - xy * piece.slope;
    }
    return piece;
  }

 private:
  struct Sums {
    double y = 0, xy = 0, yy = 0;
  };
  std::vector<Sums> sums_;
};

/// Optimal partitioning: the pieces of least squared error, when each cut and slope has a price.
std::vector<Piece> best_pieces(const Logs& logs, double noise) {
  const size_t n = logs.size();
  // A cut can fall anywhere, so it has more chances to fit noise than a slope has. Both cost more
  // in a short series, whose noise is less well known.
  const double unit = noise * noise * (1 + 6 / real(n));
  const double cut_price = (10 + 2 * std::log(real(n))) * unit;
  const double slope_price = (10 + 1.5 * std::log(real(n))) * unit;
  const Fitter fitter(logs);
  std::vector<Piece> last(n + 1, {.cost = std::numeric_limits<double>::infinity()});
  last[0].cost = 0;
  for (size_t end = 1; end <= n; ++end) {
    for (size_t begin = 0; begin + std::min(shortest_level, n) <= end; ++begin) {
      Piece piece = fitter.fit(begin, end, slope_price);
      piece.cost += last[begin].cost + cut_price;
      if (piece.cost < last[end].cost) last[end] = piece;
    }
  }
  std::vector<Piece> pieces;
  for (size_t end = n; end > 0; end = last[end].begin) pieces.push_back(last[end]);
  std::ranges::reverse(pieces);
  return pieces;
}

double residual_noise(const Logs& logs, const std::vector<Piece>& pieces) {
  double squares = 0;
  for (const Piece& piece : pieces) {
    for (size_t i = piece.begin; i < piece.end; ++i) squares += std::pow(logs[i] - piece.at(i), 2);
  }
  return with_usual_noise(squares, real(logs.size() - pieces.size()));
}

}  // namespace

Trend find_trend(std::span<const double> times) {
  if (times.size() < 2) return {{}, {times.begin(), times.end()}};
  Logs measured;
  for (const double time : times) measured.push_back(std::log(time) - std::log(times[0]));
  const double rough_noise = neighbour_noise(measured);
  const Logs logs = without_outliers(measured, rough_noise);
  // Neighbours miss noise that lasts for several commits; the residuals of a first fit hold it.
  const double noise = residual_noise(logs, best_pieces(logs, rough_noise));
  const std::vector<Piece> pieces = best_pieces(logs, noise);

  Trend trend;
  const double least = std::log(level_within);
  const double now = pieces.back().at(logs.size() - 1);
  const auto add = [&](bool drift, size_t from, size_t to, double before, double after) {
    const double size = after - before;
    if (std::abs(size) <= least) return;
    const double left = size > 0 ? now - before : before - now;
    trend.changes.push_back({drift, from, to, std::exp(size), left < least});
  };
  const Piece* previous = nullptr;
  for (const Piece& piece : pieces) {
    const double start = piece.at(piece.begin);
    if (previous != nullptr) {
      // A cut where a drift starts or ends is a bend, and no step.
      const double before = previous->at(piece.begin - 1);
      const double error = noise * std::sqrt(previous->end_variance() + piece.end_variance());
      if (std::abs(start - before) > 3 * error) {
        add(false, piece.begin - 1, piece.begin, before, start);
      }
    }
    add(true, piece.begin, piece.end - 1, start, piece.at(piece.end - 1));
    for (size_t i = piece.begin; i < piece.end; ++i) {
      trend.fitted.push_back(times[0] * std::exp(piece.at(i)));
    }
    previous = &piece;
  }
  trend.suspect = measured.back() - now > std::max(least, 3.5 * noise);
  return trend;
}

}  // namespace assay::dashboard
