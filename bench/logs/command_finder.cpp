#include "bench/logs/command_finder.hpp"

#include <algorithm>
#include <cctype>

namespace assay::explain {
namespace {

bool ends_command(std::string_view word) {
  return word == "&&" || word == "||" || word == "|" || word == ";" || word == "&";
}

/// Without what Visual Studio, make or a shell's syntax joins to a command's first word.
std::string bare(std::string_view word) {
  const size_t digits = word.find_first_not_of("0123456789");
  if (digits != std::string::npos && word[digits] == '>') word.remove_prefix(digits + 1);
  while (word.starts_with('(') || word.starts_with('@')) word.remove_prefix(1);
  return std::string(word);
}

void strip_closing(std::string& word) {
  if (word.ends_with(';')) word.pop_back();
  if (word.ends_with(')') && !word.contains('(')) word.pop_back();
}

/// Not so for prose, as in "nvcc fatal", or for a quiet make's summary, as in "CC main.c".
bool starts_command(std::string_view word, std::string_view next) {
  if (word.starts_with('-') || is_assignment(word) || !compiler_dialect(word)) return false;
  if (next.starts_with('-') || next.starts_with('/')) return true;
  return std::ranges::any_of(word, [](unsigned char c) { return std::islower(c) != 0; }) &&
         !std::ranges::all_of(next, [](unsigned char c) { return std::isalpha(c) != 0; });
}

bool gives_nvcc_flags(std::string_view word) {
  const std::string_view name = word.substr(0, word.find('='));
  return name.size() < word.size() && (name == nvcc_append || name == nvcc_prepend);
}

void set_variable(Words& variables, const std::string& word) {
  const std::string name = word.substr(0, word.find('=') + 1);
  std::erase_if(variables, [&](const std::string& entry) { return entry.starts_with(name); });
  variables.push_back(word);
}

/// Make's quotes are `these', 'these' or, in a UTF-8 locale, curly ones of three bytes.
std::string_view unquoted(std::string_view text) {
  const size_t width = text.starts_with("\u2018") ? 3 : 1;
  return text.size() < 2 * width ? "" : text.substr(width, text.size() - (2 * width));
}

}  // namespace

bool is_for_windows(std::string_view text) {
  // Only a compiler's name counts, since on Linux too a program may be called app.exe.
  for (size_t at = 0; (at = text.find(".exe", at)) != std::string::npos; ++at) {
    const size_t start = text.find_last_of(" \t\"'(=", at) + 1;
    if (compiler_dialect(text.substr(start, at - start))) return true;
  }
  for (size_t at = 0; (at = text.find('\\', at)) < text.size() - 1; at += 2) {
    const bool after_drive = at > 0 && text[at - 1] == ':';
    if (after_drive || std::isalnum(static_cast<unsigned char>(text[at + 1])) != 0) return true;
  }
  return false;
}

bool CommandFinder::read_line(std::string_view line) {
  // After a command, `nvcc -v` prints its variables and then its steps.
  if (const size_t step = line.find("#$ "); step != std::string::npos) {
    const Words words = split_words(line.substr(step + 3));
    if (words.size() != 1 || !gives_nvcc_flags(words[0]) || last_.empty()) return false;
    set_variable(around_last_.variables, words[0]);
    return take(last_, around_last_);
  }
  follow_make(line);
  const bool windows = is_for_windows(line);
  return read_words(windows ? split_windows_words(line) : split_words(line), windows);
}

// NOLINTNEXTLINE(misc-no-recursion): as in `sh -c 'COMMAND'`, to a depth of two.
bool CommandFinder::read_words(const Words& words, bool windows, int depth) {
  Surroundings here{standing_.variables, standing_.folder, windows};
  bool found = false;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::string name = bare(*word);
    const auto next = word + 1;
    if (gives_nvcc_flags(name)) {
      set_variable(here.variables, name);
      const bool lasts = next == words.end() || ends_command(*next);
      if (lasts) set_variable(standing_.variables, name);
    } else if (name == "unset" && next != words.end() && gives_nvcc_flags(*next + '=')) {
      set_variable(standing_.variables, *next + '=');
    } else if (next == words.end()) {
      break;
    } else if (name == "cd") {
      here.folder = standing_.folder / *next;
    } else if ((name == "-c" || name == "/C") && depth < 2) {
      found |=
          read_words(windows ? split_windows_words(*next) : split_words(*next), windows, depth + 1);
    } else if (starts_command(name, *next)) {
      const auto last = std::find_if(word, words.end() - 1, [](const std::string& part) {
        return ends_command(part) || part.ends_with(';');
      });
      found |= take({word, last + 1}, here);
      word = last;
    }
  }
  return found;
}

bool CommandFinder::take(Words command, const Surroundings& surroundings) {
  if (ends_command(command.back())) command.pop_back();
  command.front() = bare(command.front());
  strip_closing(command.back());
  Compile compile = parse_compile(command, surroundings);
  if (!compile.makes_code) return false;
  const bool compiles = !compile.sources.empty();
  if (compile.dialect == Dialect::nvcc) {
    last_ = std::move(command);
    around_last_ = surroundings;
  }
  sink_(std::move(compile), surroundings.folder);
  return compiles;
}

void CommandFinder::follow_make(std::string_view line) {
  constexpr std::string_view entering = ": Entering directory ";
  if (const size_t at = line.find(entering); at != std::string::npos) {
    outer_.push_back(standing_.folder);
    standing_.folder = home_ / unquoted(line.substr(at + entering.size()));
  } else if (!outer_.empty() && line.contains(": Leaving directory ")) {
    standing_.folder = outer_.back();
    outer_.pop_back();
  }
}

}  // namespace assay::explain
