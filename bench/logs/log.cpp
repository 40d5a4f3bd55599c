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
#include "datasets/text/text_file.hpp"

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
      : file_(InputFile(path)),
        home_(fs::path(path).parent_path()),
        finder_(home_, [this](Compile&& compile, const fs::path& folder) {
          add(std::move(compile), folder);
        }) {}

  Log read() && {
    file_.ignore_quotes();
    for (TextBlock block; file_.next(block);) {
      for_each_record(block, [&](std::string_view line, u64 number) { take(line, number); });
    }
    if (database_) {
      read_database();
    } else {
      read_pending();
    }
    return std::move(log_);
  }

 private:
  static bool opens_database(std::string_view line) {
    line = trimmed(line);
    return line.starts_with('[') &&
           (line.size() == 1 || trimmed(line.substr(1)).find_first_of("{]") == 0);
  }

  void take(std::string_view line, u64 number) {
    if (line_ == 0) database_ = opens_database(line);
    if (database_) {
      (pending_ += line) += '\n';
      // A string that grows needs its old bytes and twice as many new.
      require_memory_for_file(3 * pending_.size(), 0, file_.name());
    } else if (number > line_ + 1) {
      read_pending();  // A blank line ends a continued one.
    }
    line_ = number;
    if (!database_) continue_command(line);
  }

  void read_database() try {
    using Entry = nlohmann::json;
    // Each entry is dropped as soon as it is read.
    std::ignore = Entry::parse(pending_, [&](int depth, Entry::parse_event_t event, Entry& entry) {
      if (depth > deepest_database) {
        fail(Exit::limit, "{} nests deeper than the limit of {}", file_.name(), deepest_database);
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
    fail(Exit::usage, "{} is not a whole compile_commands.json: {}", file_.name(), error.what());
  }

  void continue_command(std::string_view line) {
    append_plain(pending_, line);
    if (pending_.size() > longest_command) {
      fail(Exit::limit, "{}, line {}: a continued line is longer than the limit of {} MiB",
           file_.name(), line_, longest_command >> 20);
    }
    if (pending_.ends_with(" ^") || (pending_.ends_with('\\') && !ends_in_folder(line))) {
      pending_.back() = ' ';
    } else {
      read_pending();
    }
  }

  static bool ends_in_folder(std::string_view line) {
    return !line.ends_with(" \\") && is_for_windows(line);
  }

  void read_pending() {
    if (!pending_.empty() && !finder_.read_line(pending_)) note_symptom(pending_);
    pending_.clear();
  }

  void note_symptom(std::string_view line) {
    auto cause = symptom_in(line);
    if (!cause || !symptoms_.insert(cause->text).second) return;
    constexpr size_t longest_quote = 200;
    cause->text += fmt::format(" (line {}: {})", line_, trimmed(line).substr(0, longest_quote));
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
    return (name.starts_with("CMake") && name.contains("Compiler")) ||
           source.contains("/CMakeScratch/");
  }

  TextFile file_;
  u64 line_ = 0;
  bool database_ = false;
  std::string pending_;  ///< A line that is being continued, or the whole of a database.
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
