// libFuzzer's entry to the parser that $ASSAY_FUZZ names; scripts/fuzz builds and runs it. A parser
// must either refuse its input with an `Error`, or give sound data.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <utility>

#include "bench/logs/compare.hpp"
#include "datasets/base/error.hpp"
#include "datasets/baskets/read.hpp"
#include "datasets/points/decimals.hpp"
#include "datasets/points/read.hpp"
#include "datasets/text/block.hpp"

namespace assay {
namespace {

void expect(bool holds, int line = __builtin_LINE()) {
  if (holds) return;
  fmt::print(stderr, "{}:{}: this does not hold\n", __FILE__, line);
  std::abort();
}

class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes)
      : memory_(SharedMemory::copy_of(std::as_bytes(std::span(bytes)))) {}

  [[nodiscard]] std::string path() const {
    return fmt::format("/proc/self/fd/{}", memory_.region().descriptor);
  }

 private:
  SharedMemory memory_;
};

/// An input may end in a NUL and options, as letters.
struct Request {
  explicit Request(std::string_view input) : bytes(input) {
    const size_t end = input.rfind('\0');
    if (end == npos || end + 8 < input.size()) return;
    bytes = input.substr(0, end);
    letters = input.substr(end + 1);
  }

  /// The value whose letter in `keys` was given.
  template <class T>
  [[nodiscard]] std::optional<T> pick(std::string_view keys,
                                      std::initializer_list<T> values) const {
    const size_t at = keys.find_first_of(letters);
    return at == npos ? std::nullopt : std::optional(std::data(values)[at]);
  }

  template <class Options>
  [[nodiscard]] Options options() const {
    Options given;
    given.delimiter = pick(",;|\t ", {',', ';', '|', '\t', ' '});
    given.header = pick("yn", {true, false});
    given.columns = pick<Words>("123", {{"2"}, {"2", "1"}, {"a", "b", "3"}}).value_or(Words());
    given.drop = pick<Words>("45", {{"1"}, {"a"}}).value_or(Words());
    return given;
  }

  std::string_view bytes;
  std::string_view letters;
};

/// Each of these gives all that was read, as text to compare.
std::string points_in(std::string_view bytes, const Request& request) {
  auto options = request.options<ReadOptions>();
  options.decimal = request.pick("pc", {'.', ','});
  options.dtype = request.pick("fd", {Dtype::f32, Dtype::f64});
  const Points points = read_points(MemoryFile(bytes).path(), options);
  expect(points.n > 0 && points.dims > 0 && points.names.size() == points.dims);
  return with_type(points.dtype, [&]<class T>(T) {
    const std::span<const T> values = points.values.as<T>();
    expect(values.size() == points.n * points.dims);
    for (const T value : values) expect(unusable_because(value, points.dtype) == nullptr);
    return std::string(points.values.as<char>().data(), values.size_bytes());
  });
}

std::string baskets_in(std::string_view bytes, const Request& request) {
  auto options = request.options<BasketOptions>();
  options.format = request.pick<std::string>("fblo", {"fimi", "baskets", "long", "onehot"});
  const Baskets baskets = read_baskets(MemoryFile(bytes).path(), options);
  const std::span<const u32> starts = baskets.starts.as<u32>();
  const std::span<const u32> items = baskets.items.as<u32>();
  expect(baskets.n > 0 && starts.size() == baskets.n + 1 && starts.back() == items.size());
  expect(std::ranges::is_sorted(starts));
  expect(std::set(baskets.names.begin(), baskets.names.end()).size() == baskets.names.size());
  std::string text;
  std::vector<size_t> last_seen(baskets.names.size());
  for (size_t i = 1; i <= baskets.n; ++i, text += '\n') {
    for (const u32 item : items.subspan(starts[i - 1], starts[i] - starts[i - 1])) {
      expect(item < baskets.names.size() && std::exchange(last_seen[item], i) != i);
      (text += baskets.names[item]) += '\0';
    }
  }
  return text;
}

template <class Read>
std::optional<std::string> unless_refused(Read read) try {
  return read();
} catch (const Error&) {
  return std::nullopt;
}

/// A blank first line moves the seams between blocks, and must change nothing else.
void try_table(std::string_view input, std::string (*read)(std::string_view, const Request&)) {
  const Request request(input);
  const auto found = unless_refused([&] { return read(request.bytes, request); });
  // Gzip, .npy and a byte order mark are known by the first byte.
  if (input.find_first_of("\x1f\x93\xef") == 0) return;
  const std::string moved = fmt::format("{:29}\n{}", "", request.bytes);
  expect(found == unless_refused([&] { return read(moved, request); }));
}

/// The quick ways to cut a line and to read a number must agree with the general ones.
[[gnu::target("ssse3")]] void try_shortcuts(std::string_view input) {
  const std::string block = std::string(input) + std::string(block_padding, '\n');
  const std::string_view line(block.data(), block.find('\n'));
  if (trimmed(line).empty()) return;
  for (const char delimiter : {',', '\t', blanks}) {
    Fields general;
    Fields quick;
    const bool closed = split(line, delimiter, general);
    expect(closed == split_in_block(line, delimiter, line.contains('"'), quick));
    expect(!closed || general == quick);
    for (const std::string_view field : general) {
      double value = 0;
      expect(!point_text::read_decimal(field, '.', value) || value == parse_number(field, '.'));
    }
  }
}

void try_npy(std::string_view input) {
  const Request request(input);
  unless_refused([&] { return points_in(fmt::format("\x93NUMPY{}", request.bytes), request); });
}

/// A NUL parts two logs.
void try_logs(std::string_view input) {
  const size_t end = input.find('\0');
  const MemoryFile first(input.substr(0, end));
  const MemoryFile second(input.substr(end == npos ? input.size() : end + 1));
  Words paths{first.path(), second.path()};
  if (end == npos) paths.pop_back();
  unless_refused([&] { return std::to_string(explain::explain_logs(paths, 90).causes.size()); });
}

}  // namespace
}  // namespace assay

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace assay;
  const char* const named = std::getenv("ASSAY_FUZZ");
  const std::string_view parser = named == nullptr ? "" : named;
  const std::string_view input(data, size);
  if (parser == "npy") {
    try_npy(input);
  } else if (parser == "logs") {
    try_logs(input);
  } else if (parser == "baskets") {
    try_table(input, baskets_in);
  } else {
    expect(parser == "points");
    try_table(input, points_in);
    try_shortcuts(input);
  }
  return 0;
}
