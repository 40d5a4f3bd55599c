#include "bench/cli/completion.hpp"

#include <algorithm>

#include "datasets/base/fail.hpp"
#include "datasets/text/fields.hpp"

namespace assay {
namespace {

std::string flag_of(const Option& option) { return std::string("--") + option.name; }

/// The options of `command`, with those that the parser adds.
std::vector<Option> accepted_by(const Command& command, const std::string& algo = "") {
  std::vector<Option> options = command.all_options(algo);
  options.push_back({"help", "", "show the options and examples"});
  if (*command.name == '\0') options.push_back({"version", "", "show the version"});
  return options;
}

/// A command line as far as it has been typed.
class Completer {
 public:
  explicit Completer(std::span<const std::string> finished) {
    for (const std::string& word : finished) read(word);
  }

  std::string complete(const std::string& last) {
    const size_t equals = last.find('=');
    if (!pending_.empty()) {
      offer_values(pending_, "", last == "=" ? "" : last);
    } else if (last.starts_with("--") && equals != npos) {
      offer_values(last.substr(0, equals), last.substr(0, equals + 1), last.substr(equals + 1));
    } else {
      if (!last.starts_with('-')) offer_operands(last);
      if (last.starts_with('-') || (last.empty() && !wants_operand())) offer_options(last);
    }
    std::string text;
    for (const auto& [word, help] : offers_) text += fmt::format("{}\t{}\n", word, help);
    return files_ ? text + ":files\n" : text;
  }

 private:
  void read(const std::string& word) {
    if (word == "=") return;  // Bash makes three words of --algo=kmeans.
    const size_t equals = word.find('=');
    if (!pending_.empty()) {
      given_ = given_.with(std::exchange(pending_, "").substr(2), word);
    } else if (word.starts_with("--") && equals != npos) {
      given_ = given_.with(word.substr(2, equals - 2), word.substr(equals + 1));
    } else if (word.starts_with("--")) {
      for (const Option& option : command_->all_options()) {
        if (flag_of(option) == word && *option.value != '\0') pending_ = word;
      }
    } else if (*command_->name == '\0') {
      command_ = &command_named(word);
    } else {
      ++operands_;
    }
  }

  [[nodiscard]] std::vector<Option> options() const {
    return accepted_by(*command_, given_.text("algo").value_or(""));
  }

  [[nodiscard]] bool wants_operand() const {
    return command_->most_operands < 0 || operands_ < command_->most_operands;
  }

  void offer_options(const std::string& start) {
    for (const Option& option : options()) {
      if (flag_of(option).starts_with(start)) offers_.emplace(flag_of(option), option.help);
    }
  }

  void offer_operands(const std::string& start) {
    if (wants_operand()) offer_values_of(command_->operand, "", start);
    if (*command_->name != '\0' || !given_.values().empty()) return;
    for (const Command& command : command_table().subspan(1)) {
      if (std::string_view(command.name).starts_with(start)) {
        offers_.emplace(command.name, command.summary);
      }
    }
  }

  void offer_values(const std::string& flag, const std::string& kept, const std::string& value) {
    const size_t item = value.rfind(',') + 1;  // The last of a list.
    for (const Option& option : options()) {
      if (flag_of(option) != flag) continue;
      offer_values_of(option, kept + value.substr(0, item), value.substr(item));
    }
  }

  void offer_values_of(const Option& option, const std::string& kept, const std::string& start) {
    for (const std::string& word :
         option.names != nullptr ? option.names(given_) : words_in(option.value)) {
      if (word.starts_with(start)) offers_.emplace(kept + word, "");
    }
    for (const char* path : {"FILE", "DIR", "PATH"}) {
      files_ |= std::string_view(option.value).contains(path);
    }
  }

  const Command* command_ = &command_named("");
  Settings given_;
  std::string pending_;  ///< An option that waits for its value.
  int operands_ = 0;
  std::map<std::string, std::string> offers_;
  bool files_ = false;
};

}  // namespace

std::string completions(const Words& typed) {
  if (typed.empty()) return Completer(typed).complete("");
  return Completer(std::span(typed).first(typed.size() - 1)).complete(typed.back());
}

void refuse_word(const Command& command, const std::string& word) {
  const bool plain_run = *command.name == '\0';
  const std::string name = plain_run ? "bench" : fmt::format("bench {}", command.name);
  const bool dashed = word.starts_with('-');
  const std::string typed = dashed ? word.substr(0, word.find('=')) : word;
  Names known;
  for (const Option& option : accepted_by(command)) known.push_back(flag_of(option));
  std::string hint;
  if (plain_run) {
    for (const Command& other : command_table().subspan(1)) known.emplace_back(other.name);
    if (std::ranges::contains(algorithm_names(), word))
      hint = "; did you mean --algo " + word + "?";
  }
  if (hint.empty()) hint = suggestion(typed, known);
  if (hint.empty()) hint = fmt::format("; see `{} --help`", name);
  const char* kind = plain_run ? "a command" : "an argument";
  fail(Exit::usage, "{} is not {} of `{}`{}", printable(typed), dashed ? "an option" : kind, name,
       hint);
}

}  // namespace assay
