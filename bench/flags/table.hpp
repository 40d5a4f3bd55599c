// What is known of compilers' flags.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace assay::explain {

/// What becomes of a flag.
enum class Role : std::uint8_t {
  host,         ///< For the host compiler, so nvcc needs -Xcompiler before it.
  shared,       ///< For the host compiler, and nvcc takes it too.
  macro,        ///< As `shared`, and its topic is the macro.
  path,         ///< As `shared`, and its value is a file or folder that is read.
  host_path,    ///< As `host`, with such a value.
  link,         ///< For the linker alone.
  device,       ///< For nvcc alone.
  environment,  ///< NAME=VALUE before the command.
  dropped,      ///< It only chooses what is written and where, or stops at a warning.
  no_link,
  no_code,
  language,
  for_host,   ///< Its value is a list of the host compiler's flags.
  for_ptxas,  ///< Its value is a list of ptxas's.
  file,       ///< Its value is a file of more flags.
};

enum class Sense : std::uint8_t {
  harmless,  ///< It cannot change the speed, or hardly.
  implied,   ///< It says what holds without it.
  unknown,
  known,
};

struct Effect {
  Sense sense;
  /// Above 0 if it makes code faster. It only ranks suspects, and is never shown.
  int gain = 0;
};

struct Rule {
  /// Blank-separated. One that starts with / is cl's, and one with ! is nvcc's. A last * stands for
  /// any ending. A last +, @ or = means that a value follows, which is written in the first
  /// spelling's way: joined, as a word of its own, or after an equals sign.
  std::string_view spellings;
  /// Of the flags on one topic the last wins, unless the topic is a plural. With none given, a
  /// flag's topic is its own name.
  std::string_view topic;
  Role role;
  Effect effect{Sense::unknown};
  std::string_view why{};    ///< What the slower side suffers.
  std::string_view cmake{};  ///< The cure, where there is a better one than to edit the flag.
  std::string_view bazel{};
};

inline constexpr std::string_view optimisation_topic = "optimisation";
inline constexpr std::string_view architectures_topic = "GPU architectures";
inline constexpr std::string_view sanitizers_topic = "sanitizers";
inline constexpr std::string_view openmp_topic = "OpenMP";
inline constexpr std::string_view instructions_topic = "instruction set";
inline constexpr std::string_view fast_math_topic = "fast math";

// The flags on each of these make one list, whose order matters.
inline constexpr std::string_view includes_topic = "include folders";
inline constexpr std::string_view system_includes_topic = "system include folders";
inline constexpr std::string_view library_folders_topic = "library folders";
inline constexpr std::string_view linking_topic = "libraries and linker options";

std::span<const Rule> flag_rules();

}  // namespace assay::explain
