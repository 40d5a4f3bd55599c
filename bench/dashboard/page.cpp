#include "bench/dashboard/page.hpp"

#include <cstdlib>

#include "bench/toolchain/installed.hpp"
#include "datasets/base/atomic_file.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/base/read_file.hpp"

namespace assay::dashboard {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view generator_tag = R"(<meta name="generator" content="Assay dashboard">)";
constexpr std::string_view data_mark = "<!-- data -->";

std::string replaced(std::string_view text, std::string_view old, std::string_view with) {
  std::string result;
  for (size_t at = text.find(old); at != std::string_view::npos; at = text.find(old)) {
    result.append(text.substr(0, at)).append(with);
    text.remove_prefix(at + old.size());
  }
  return result.append(text);
}

std::string chart_library() {
  const char* given = std::getenv("ASSAY_CHART_JS");
  std::string path = installed("share/assay/dashboard/chart.min.js");  // CMake copies it there.
  if (!fs::exists(path)) path = "/usr/share/javascript/chart.js/chart.min.js";
  if (given != nullptr) path = given;
  const std::string text = read_file(path);
  if (!text.contains("Chart.js")) {
    fail(Exit::unavailable,
         "Chart.js is not at {}; install the package libjs-chart.js, or set ASSAY_CHART_JS to "
         "chart.min.js of version 3",
         path);
  }
  return replaced(text, "</script", "<\\/script");
}

std::string site_file(const std::string& name) {
  if (name == "chart.min.js") return chart_library();
  const fs::path path = installed("share/assay/dashboard") / name;
  std::string text = read_file(path);
  if (text.empty()) fail(Exit::unavailable, "{} is missing; build or install again", path.string());
  return text;
}

/// Puts the script or style sheet in place of each line of `html` that refers to one.
std::string with_files_inside(const std::string& html) {
  std::istringstream lines(html);
  std::string page;
  for (std::string line; std::getline(lines, line);) {
    const bool script = line.starts_with("<script src=");
    if (script || line.starts_with("<link href=")) {
      const size_t start = line.find('"') + 1;
      line = fmt::format("<{0}>\n{1}</{0}>", script ? "script" : "style",
                         site_file(line.substr(start, line.find('"', start) - start)));
    }
    page += line + '\n';
  }
  return page;
}

bool is_our_page(const fs::path& path) {
  if (!fs::is_regular_file(path)) return false;
  std::string start(256, ' ');
  std::ifstream(path).read(start.data(), std::ssize(start));
  return start.contains(generator_tag);
}

}  // namespace

Page::Page(const fs::path& folder) : path_(folder / "index.html") {
  if (folder.empty()) fail(Exit::usage, "--out needs the name of a folder");
  std::error_code absent;
  if (fs::exists(fs::symlink_status(path_, absent)) && !is_our_page(path_)) {
    fail(Exit::usage, "{} is not a dashboard, and would be lost; choose another --out",
         path_.string());
  }
  const std::string html = site_file("index.html");
  const size_t mark = html.find(data_mark);
  before_data_ = with_files_inside(html.substr(0, mark));
  after_data_ = with_files_inside(html.substr(mark + data_mark.size()));
}

void Page::write(const Blocks& blocks) const {
  std::error_code error;
  fs::create_directories(path_.parent_path(), error);
  if (error) {
    fail(Exit::usage, "cannot make the folder {}: {}", path_.parent_path().string(),
         error.message());
  }
  AtomicFile file(path_);
  file.write(before_data_);
  for (const auto& [name, json] : blocks) {
    // With no "<" left, no name can end the element or start a comment.
    file.write(fmt::format("<script type=\"application/json\" id=\"data-{}\">{}</script>\n", name,
                           replaced(json, "<", "\\u003c")));
  }
  file.write(after_data_);
  file.commit();
}

}  // namespace assay::dashboard
