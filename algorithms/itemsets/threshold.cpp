#include "algorithms/itemsets/threshold.hpp"

#include <algorithm>
#include <charconv>

#include "datasets/base/fail.hpp"
#include "datasets/text/fields.hpp"

namespace assay::itemsets {
namespace {

/// The digits of a number from its units on, or "9" for one of 10 or more. Nothing if it is not a
/// decimal such as 0.02, 2% or 5e-4.
std::optional<std::string> digits_of(std::string_view text) {
  i16 exponent = 0;
  const bool percent = text.ends_with('%');
  if (percent) text = trimmed(text.substr(0, text.size() - 1));
  if (const size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    const auto [end, error] = std::from_chars(text.begin() + mark + 1, text.end(), exponent);
    if (error != std::errc() || end != text.end()) return std::nullopt;
    text = text.substr(0, mark);
  }
  std::string digits(text);
  const size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) {
    return std::nullopt;
  }
  const size_t zeros = digits.find_first_not_of('0');
  if (zeros == std::string::npos) return "0";
  digits = digits.substr(zeros, digits.find_last_not_of('0') + 1 - zeros);
  const i64 whole = static_cast<i64>(point - zeros) + exponent - (percent ? 2 : 0);
  return whole > 1 ? "9" : std::string(static_cast<size_t>(1 - whole), '0') + digits;
}

}  // namespace

Threshold::Threshold(const Settings& settings, const std::string& usual)
    : count_(settings.count("min-count").value_or(0)) {
  if (count_ > 0) {
    settings.forbid({"min-support"}, "cannot go with --min-count");
    return;
  }
  if (!settings.has("min-support") && usual.empty()) {
    fail(Exit::usage, "say what is frequent, as in --min-support 2% or --min-count 50");
  }
  const std::string text = settings.text("min-support").value_or(usual);
  digits_ = digits_of(text).value_or("0");
  if (digits_ == "0" || digits_ > "1") {
    const bool like_a_count = digits_ > "1" && !text.ends_with('%');
    fail(Exit::usage,
         "--min-support is {}; it must be above 0 and at most 1, with a decimal point, as in 0.02 "
         "or 2%{}",
         printable(text), like_a_count ? ". For a number of baskets, use --min-count" : "");
  }
}

u64 Threshold::count_among(u64 n, u64 whole) const {
  if (count_ > 0)
    return static_cast<u64>(lesser<u128>(((u128{count_} * n) + whole - 1) / whole, ~u64{0}));
  u64 product = 0;
  bool fraction = false;
  for (const char digit : std::string(digits_.rbegin(), digits_.rend())) {
    fraction = fraction || product % 10 != 0;
    product = (product / 10) + (static_cast<u64>(digit - '0') * n);
  }
  return product + (fraction ? 1 : 0);
}

}  // namespace assay::itemsets
