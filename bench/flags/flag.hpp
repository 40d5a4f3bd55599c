// One flag, looked up in the table and spelled in one way.
#pragma once

#include "bench/flags/table.hpp"
#include "bench/toolchain/command.hpp"
#include "bench/toolchain/compilers.hpp"

namespace assay::explain {

struct Flag {
  const Rule* rule = nullptr;
  std::string text;            ///< As in "-O2", "-isystem dir" or "-arch=sm_90".
  std::uint32_t value_at = 0;  ///< Where in `text` its value starts; 0 if it has none.
  Dialect reader = Dialect::gnu;
  bool passed = false;   ///< Whether it came through -Xcompiler.
  std::string origin{};  ///< The variable or file that it came from, if any.

  [[nodiscard]] std::string_view value() const { return std::string_view(text).substr(value_at); }
  /// Whether it is an object, a library or another word that is neither an option nor a source.
  [[nodiscard]] bool is_input() const { return rule->role == Role::link && text[0] != '-'; }
  [[nodiscard]] std::string topic() const;
  /// Equal for two spellings of one thing.
  [[nodiscard]] std::string_view meaning() const;
  /// The flag with another value.
  [[nodiscard]] Flag with(std::string_view other) const;
  /// As that compiler takes it; nothing if it has no use for it.
  [[nodiscard]] Words words_for(Dialect compiler) const;
};

/// Reads the flag at `words[at]`, and moves `at` on if the next word is its value.
Flag read_flag(const Words& words, size_t& at, Dialect reader);
Flag flag_of(std::string_view text, Dialect reader = Dialect::gnu);

/// Whether a word is NAME=VALUE.
bool is_assignment(std::string_view word);
Flag assignment(const std::string& word);

/// It stands among the flags, since its place among those of the linker matters.
Flag input_file(const std::string& word);

/// The items of one of nvcc's lists: split at commas that are neither escaped nor quoted.
Words list_items(std::string_view list);

}  // namespace assay::explain
