#include "bench/logs/log.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <unordered_map>
#include <utility>

#include "bench/logs/command_finder.hpp"
#include "bench/logs/symptoms.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/io/growing_memory.hpp"
#include "datasets/text/fields.hpp"
#include "datasets/text/lines.hpp"

namespace assay::explain {
namespace {

namespace fs = std::filesystem;

constexpr int deepest_database = 32;
constexpr size_t longest_command = size_t{16} << 20;

/// Appends `line` without a terminal's colours and other controls.
void append_plain(std::string& text, std::string_view line) {
  for (size_t escape = 0; (escape = line.find('\x1b')) != std::string::npos;) {
    text += line.substr(0, escape);
    line.remove_prefix(escape + 1);
    if (line.empty()) break;
    const auto* last = std::find_if(line.begin() + 1, line.end(), [](char c) { return c >= '@'; });
    line = {last + (last == line.end() ? 0 : 1), line.end()};
  }
  text += line;
}

class LogReader {
 public:
  explicit LogReader(const std::string& path)
      : lines_(path),
        home_(fs::path(path).parent_path()),
        finder_(home_, [this](Compile&& compile, const fs::path& folder) {
          add(std::move(compile), folder);
        }) {}

  Log read() && {
    std::optional<std::string_view> line = lines_.next();
    while (line && trimmed(*line).empty()) line = lines_.next();
    if (line && opens_database(*line)) {
      read_database(*line);
    } else {
      read_lines(line);
    }
    return std::move(log_);
  }

 private:
  static bool opens_database(std::string_view line) {
    line = trimmed(line);
    return line.starts_with('[') &&
           (line.size() == 1 || trimmed(line.substr(1)).find_first_of("{]") == 0);
  }

  void read_database(std::string_view first_line) try {
    using Entry = nlohmann::json;
    std::string text(first_line);
    while (const auto line = lines_.next()) {
      (text += '\n') += *line;
      // A string that grows needs its old bytes and twice as many new.
      require_memory_for_file(3 * text.size(), 0, lines_.path());
    }
    // Each entry is dropped as soon as it is read.
    std::ignore = Entry::parse(text, [&](int depth, Entry::parse_event_t event, Entry& entry) {
      if (depth > deepest_database) {
        fail(Exit::limit, "{} nests deeper than the limit of {}", lines_.path(), deepest_database);
      }
      if (depth != 1 || event != Entry::parse_event_t::object_end) return true;
      finder_.enter(home_ / entry.value("directory", ""));
      if (entry.contains("arguments")) {
        const Words words = entry["arguments"];
        finder_.read_words(words, !words.empty() && is_for_windows(words.front()));
      } else {
        finder_.read_line(entry.at("command").get_ref<const std::string&>());
      }
      return false;
    });
  } catch (const nlohmann::json::exception& error) {
    fail(Exit::usage, "{} is not a whole compile_commands.json: {}", lines_.path(), error.what());
  }

  void read_lines(std::optional<std::string_view> line) {
    std::string joined;
    for (; line; line = lines_.next()) {
      append_plain(joined, *line);
      if (joined.size() > longest_command) {
        fail(Exit::limit, "{}, line {}: a continued line is longer than the limit of {} MiB",
             lines_.path(), lines_.number(), longest_command >> 20);
      }
      if (joined.ends_with(" ^") || (joined.ends_with('\\') && !ends_in_folder(*line))) {
        joined.back() = ' ';
        continue;
      }
      read_shown(joined);
      joined.clear();
    }
    read_shown(joined);
  }

  static bool ends_in_folder(std::string_view line) {
    return !line.ends_with(" \\") && is_for_windows(line);
  }

  /// After a bare CR, a terminal showed another line in the same place.
  void read_shown(std::string_view text) {
    for (size_t at = 0, end = 0; at < text.size(); at = end + 1) {
      end = std::min(text.find('\r', at), text.size());
      const std::string_view line = text.substr(at, end - at);
      if (!finder_.read_line(line)) note_symptom(line);
    }
  }

  void note_symptom(std::string_view line) {
    auto cause = symptom_in(line);
    if (!cause || !symptoms_.insert(cause->text).second) return;
    constexpr size_t longest_quote = 200;
    cause->text +=
        fmt::format(" (line {}: {})", lines_.number(), trimmed(line).substr(0, longest_quote));
    log_.symptoms.push_back(std::move(*cause));
  }

  void add(Compile&& compile, const fs::path& folder) {
    log_.unread.insert(compile.unread.begin(), compile.unread.end());
    std::erase_if(compile.flags, [](const Flag& flag) {
      if (!flag.is_input()) return false;
      const std::string_view name = file_name(flag.text);
      return !name.starts_with("libcu") && !name.starts_with("cudart");
    });
    // CMake's includes_CUDA.rsp and the like hold only folders.
    std::erase_if(compile.unread,
                  [](const std::string& path) { return file_name(path).starts_with("includes"); });
    std::string key = compile.program;
    for (const Flag& flag : compile.flags) key.append("\n").append(flag.text).append(flag.origin);
    if (!compile.unread.empty()) key += "\n@";
    const auto [known, fresh] = recipes_.try_emplace(std::move(key), log_.recipes.size());
    for (std::string& source : std::exchange(compile.sources, {})) {
      std::ranges::replace(source, '\\', '/');
      const bool rooted = source.starts_with('/') || source.find(":/") == 1;
      if (!rooted && folder != home_) source = (folder / source).lexically_normal();
      if (!is_probe(source)) log_.units[std::move(source)] = known->second;
    }
    if (fresh) log_.recipes.push_back(std::move(compile));
  }

  /// CMake compiles these to learn about a compiler.
  static bool is_probe(std::string_view source) {
    const std::string_view name = file_name(source);
    return (name.starts_with("CMake") && name.find("Compiler") != std::string::npos) ||
           source.find("/CMakeScratch/") != std::string::npos;
  }

  Lines lines_;
  fs::path home_;
  CommandFinder finder_;
  Log log_;
  std::unordered_map<std::string, size_t> recipes_;
  std::set<std::string> symptoms_;
};

}  // namespace

Log read_log(const std::string& path) {
  if (fs::is_directory(path)) {
    fail(Exit::usage, "{} is a folder; give a log, or the compile_commands.json in it", path);
  }
  Log log = LogReader(path).read();
  if (log.units.empty() && log.symptoms.empty()) {
    fail(Exit::usage,
         "{} holds no compile command. Save a full rebuild, with `cmake --build . --verbose`, "
         "`make V=1`, `ninja -v`, `bazel build -s` or `msbuild /v:detailed`",
         path);
  }
  return log;
}

}  // namespace assay::explain
