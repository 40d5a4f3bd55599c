#include "bench/toolchain/command.hpp"

#include <algorithm>
#include <cctype>

namespace assay {

Words split_words(std::string_view line) {
  Words words;
  bool inside = false;
  char quote = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
      inside = false;
      continue;
    }
    if (!inside) words.emplace_back();
    inside = true;
    const bool escapes =
        c == '\\' && i + 1 < line.size() &&
        (quote == 0 || (quote == '"' && std::string_view("\"\\$`").contains(line[i + 1])));
    if (escapes) {
      words.back() += line[++i];
    } else if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else if (quote != 0 && c == quote) {
      quote = 0;
    } else {
      words.back() += c;
    }
  }
  return words;
}

Words split_windows_words(std::string_view line) {
  Words words;
  bool inside = false;
  bool quoted = false;
  for (size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (!quoted && std::isspace(static_cast<unsigned char>(c)) != 0) {
      inside = false;
      continue;
    }
    if (!inside) words.emplace_back();
    inside = true;
    // A quoted folder may end in a backslash, as in /Fo"x64\Debug\".
    const bool ends_folder = quoted && (i + 2 >= line.size() || line[i + 2] == ' ');
    if (line.substr(i).starts_with("\\\"") && !ends_folder) {
      words.back() += line[++i];
    } else if (c == '"') {
      quoted = !quoted;
    } else {
      words.back() += c;
    }
  }
  return words;
}

std::string join_words(const Words& words) {
  const auto plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("+,-./:=@_").contains(c);
  };
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    if (!word.empty() && std::ranges::all_of(word, plain)) {
      line += word;
      continue;
    }
    line += '\'';
    for (const char c : word) line += c == '\'' ? "'\\''" : std::string(1, c);
    line += '\'';
  }
  return line;
}

}  // namespace assay
