// Reading text as a file, for the tests of the readers.
#pragma once

#include <fmt/format.h>

#include <set>

#include "datasets/base/error.hpp"
#include "datasets/baskets/read.hpp"
#include "datasets/points/read.hpp"
#include "tests/support/support.hpp"

namespace assay::test {

using Sets = std::vector<std::multiset<std::string>>;

inline Sets sets_of(const Baskets& baskets) {
  const auto starts = baskets.starts.as<u32>();
  const auto items = baskets.items.as<u32>();
  EXPECT_EQ(starts.size(), baskets.n + 1);
  EXPECT_EQ(items.size(), starts.back());
  Sets sets(baskets.n);
  for (size_t i = 0; i < baskets.n; ++i) {
    for (u32 at = starts[i]; at < starts[i + 1]; ++at) sets[i].insert(baskets.names.at(items[at]));
  }
  return sets;
}

inline Baskets baskets_in(std::string_view text, const BasketOptions& options = {}) {
  const Scratch scratch;
  return read_baskets(scratch.write("baskets", text), options);
}

inline Sets sets_in(std::string_view text, const BasketOptions& options = {}) {
  return sets_of(baskets_in(text, options));
}

template <class Action>
std::string refusal_of(Action action, Exit status) {
  try {
    action();
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), status);
    return error.what();
  }
  return "(it was not refused)";
}

inline std::string repeated(std::string_view line, size_t count) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += line;
  return text;
}

using Values = std::vector<double>;

inline Points read_text(std::string_view text, const ReadOptions& options = {},
                        const std::string& name = "points.csv") {
  const Scratch scratch;
  return read_points(scratch.write(name, text), options);
}

inline Values values_of(const Points& points) {
  return with_type(points.dtype, [&]<class T>(T) {
    return Values(points.values.as<T>().begin(), points.values.as<T>().end());
  });
}

inline std::string refusal(std::string_view text, const ReadOptions& options = {},
                           const std::string& name = "points.csv") {
  return refusal_of([&] { read_text(text, options, name); }, Exit::usage);
}

template <class T>
std::string npy(const char* type, const char* order, const char* shape,
                const std::vector<T>& values) {
  const std::string dict =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n", type, order, shape);
  return fmt::format(
      "\x93NUMPY\1{0}{1}{0}{2}{3}", '\0', static_cast<char>(dict.size()), dict,
      std::string_view(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)));
}

}  // namespace assay::test
