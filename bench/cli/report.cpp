#include "bench/cli/commands.hpp"
#include "bench/report/exports.hpp"
#include "bench/report/tables.hpp"
#include "datasets/base/atomic_file.hpp"
#include "datasets/base/fail.hpp"

namespace assay {

std::span<const Option> report_options() {
  static constexpr std::array options{
      Option{"format", "markdown|csv|latex|gbench|text", "of the tables (markdown)"},
      Option{"headline", "", "only the table of CPU against GPU, where there is one"},
      Option{"output", "FILE", "write here (default: standard output)"}};
  return options;
}

Exit report_command(const std::vector<std::string>& paths, const Settings& settings) {
  const std::string format = settings.choice("format", report_options()).value_or("markdown");
  const std::vector<ResultFile> files = read_result_files(paths);
  std::string text;
  if (format == "csv" || format == "gbench") {
    settings.forbid({"headline"}, "is for markdown, latex and text");
    text = format == "csv" ? to_csv(files) : to_gbench(files);
  } else {
    const Document document = tabulate(files, settings.has("headline"));
    text = format == "markdown" ? to_markdown(document)
                                : (format == "latex" ? to_latex : to_terminal)(document);
  }
  const std::string path = settings.text("output").value_or("-");
  if (path == "-") {
    fmt::print("{}", text);
    return Exit::ok;
  }
  for (const ResultFile& file : files) refuse_to_replace(path, file.path);
  write_file(path, text);
  return Exit::ok;
}

}  // namespace assay
