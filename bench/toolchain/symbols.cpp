#include "bench/toolchain/symbols.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <memory>

namespace assay {
namespace {

bool is_digit(char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; }

}  // namespace

std::string without_generated_names(std::string text) {
  constexpr std::string_view anonymous = "12_GLOBAL__N_1";
  for (const char* marker : {"_GLOBAL__N__", "_INTERNAL_"}) {
    // Each is a mangled namespace, whose length has two digits.
    for (size_t at = 2; (at = text.find(marker, at)) != std::string::npos; ++at) {
      if (!is_digit(text[at - 2]) || !is_digit(text[at - 1])) continue;
      text.replace(at - 2, 2 + std::stoul(text.substr(at - 2, 2)), anonymous);
    }
  }
  return text;
}

std::string stable_name(const std::string& symbol) {
  const std::string whole = without_generated_names(symbol);
  const size_t dot = std::min(whole.find('.'), whole.size());
  std::string name = whole.substr(0, dot);
  // A file's initialiser bears its name, which nvcc changes.
  if (name.starts_with("_GLOBAL__sub_I_")) return "the static initialiser";
  if (name.starts_with("_Z")) {
    const std::unique_ptr<char, decltype(&std::free)> text(
        abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
    if (text) name = text.get();
  }
  std::ranges::remove_copy_if(whole.substr(dot), std::back_inserter(name), is_digit);
  return name;
}

std::string short_name(std::string name) {
  for (const std::string_view noise : {"(anonymous namespace)::", "decltype(auto) "}) {
    for (size_t at = 0; (at = name.find(noise, at)) != std::string::npos;)
      name.erase(at, noise.size());
  }
  std::string outer;
  int depth = 0;
  for (size_t i = 0; i < name.size(); ++i) {
    if (depth == 0 && outer.ends_with("operator")) {
      const size_t end = name.compare(i, 2, "()") == 0 ? i + 2 : name.find('(', i);
      outer += name.substr(i, end - i);
      break;
    }
    const char c = name[i];
    if (depth == 0 && (c == '(' || c == '.')) break;
    if (c == '<' || c == '[') ++depth;
    if (depth == 0) outer += c;
    if (c == '>' || c == ']') depth = std::max(depth - 1, 0);
  }
  const size_t space = outer.rfind(' ', outer.find("operator"));
  return space == std::string::npos ? outer : outer.substr(space + 1);
}

}  // namespace assay
