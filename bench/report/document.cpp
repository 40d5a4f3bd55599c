#include "bench/report/document.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <sstream>

namespace assay {
namespace {

using Escapes = std::map<char, std::string_view>;

/// On one line, with a backslash before each of `marked`, and with `others` replaced.
std::string escaped(std::string_view text, std::string_view marked = "",
                    const Escapes& others = {}) {
  std::string result;
  for (const char c : text) {
    if (const auto other = others.find(c); other != others.end()) {
      result += other->second;
      continue;
    }
    if (marked.contains(c)) result += '\\';
    result += std::iscntrl(static_cast<unsigned char>(c)) != 0 ? ' ' : c;
  }
  return result;
}

std::string in_terminal(std::string_view text) { return escaped(text); }

std::string in_markdown(std::string_view text) {
  static const Escapes entities{{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}};
  return escaped(text, "\\`*_[]|~$#", entities);
}

std::string in_latex(std::string_view text) {
  // The braces after a hyphen keep two from becoming a dash.
  static const Escapes commands{
      {'\\', "\\textbackslash{}"}, {'~', "\\textasciitilde{}"}, {'^', "\\textasciicircum{}"},
      {'<', "\\textless{}"},       {'>', "\\textgreater{}"},    {'|', "\\textbar{}"},
      {'`', "\\textasciigrave{}"}, {'"', "\\texttt{\\char34}"}, {'-', "-{}"}};
  return escaped(text, "#$%&_{}", commands);
}

/// A table's cells in a markup, and `l` or `r` for each column that is not empty.
struct Grid {
  std::vector<TextRow> rows;
  std::string sides;
  bool has_notes = false;
};

Grid grid_of(const Table& table, std::string (*in_markup)(std::string_view)) {
  Grid grid{without_empty_columns(table.rows), {}};
  const TextRow& all = table.rows[0];
  for (const std::string& heading : grid.rows[0]) {
    grid.has_notes = heading == all.back();
    const auto column = static_cast<size_t>(std::ranges::find(all, heading) - all.begin());
    grid.sides += column < table.left || grid.has_notes ? 'l' : 'r';
  }
  for (TextRow& row : grid.rows) {
    for (std::string& cell : row) cell = in_markup(cell);
  }
  return grid;
}

std::string terminal_table(const Table& table) {
  Grid grid = grid_of(table, in_terminal);
  return align_columns(grid.rows, std::min(grid.sides.find('r'), grid.sides.size()),
                       grid.has_notes);
}

std::string markdown_table(const Table& table) {
  const Grid grid = grid_of(table, in_markdown);
  std::string text;
  for (const TextRow& row : grid.rows) {
    const bool first = text.empty();
    text += fmt::format("| {} |\n", fmt::join(row, " | "));
    if (!first) continue;
    for (const char side : grid.sides) text += side == 'l' ? "|---" : "|--:";
    text += "|\n";
  }
  return text;
}

/// In characters: the longest word of each column, and more for names and notes.
std::vector<double> least_widths(const Grid& grid) {
  std::vector<double> widths(grid.sides.size());
  for (const TextRow& row : grid.rows) {
    for (size_t j = 0; j < row.size(); ++j) {
      std::istringstream words(row[j]);
      for (std::string word; words >> word;)
        widths[j] = std::max(widths[j], std::min(static_cast<double>(word.size()), 14.0));
    }
  }
  widths.front() = 22;
  if (grid.has_notes) widths.back() = 16;
  return widths;
}

/// Its cells wrap, so that it fits any page.
std::string latex_table(const Table& table) {
  Grid grid = grid_of(table, in_latex);
  const std::vector<double> widths = least_widths(grid_of(table, in_terminal));
  const double whole =
      std::reduce(widths.begin(), widths.end(), static_cast<double>(widths.size()));
  std::string columns;
  for (const double width : widths) {
    columns += fmt::format(R"(p{{\dimexpr{:.3f}\linewidth-4.5pt}})", (width + 1) / whole);
  }
  std::string text = fmt::format(
      R"({{\ifdim\linewidth<{:.0f}pt\tiny\else\scriptsize\fi\setlength{{\tabcolsep}}{{2pt}}
\begin{{longtable}}{{{}}}
\toprule
)",
      4 * whole, columns);
  for (TextRow& row : grid.rows) {
    for (size_t j = 0; j < row.size(); ++j)
      row[j].insert(0, grid.sides[j] == 'l' ? "\\raggedright " : "\\raggedleft ");
    text += fmt::format("{} \\tabularnewline\n", fmt::join(row, " & "));
    if (&row == grid.rows.data()) text += "\\midrule\n\\endhead\n";
  }
  return text + "\\bottomrule\n\\end{longtable}}\n";
}

std::string render(const Document& document, std::string_view heading_format,
                   std::string (*in_markup)(std::string_view),
                   std::string (*table_text)(const Table&)) {
  std::vector<std::string> blocks;
  for (const Section& section : document) {
    blocks.push_back(fmt::format(fmt::runtime(heading_format), in_markup(section.heading)));
    for (const std::string& line : section.lines) blocks.push_back(in_markup(line) + '\n');
    for (const Table& table : section.tables) {
      blocks.push_back(table_text(table));
      if (!table.caption.empty()) blocks.push_back(in_markup(table.caption) + '\n');
    }
  }
  return fmt::format("{}", fmt::join(blocks, "\n"));
}

// \@nodocument is \relax within a document. pdfLaTeX shows a character that it lacks as ?.
constexpr const char* latex_opening =
    R"(% Compile this alone, or \input it after \usepackage{longtable}. It uses booktabs if that is loaded.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\assayend{}
\else
  \def\assayend{\end{document}}
  \documentclass{article}
  \usepackage[a4paper,landscape,margin=12mm]{geometry}
  \usepackage{longtable}
  \expandafter\def\csname UTFviii@undefined@err\endcsname#1{?}
  \def\TextSymbolUnavailable#1{?}
  \setlength{\parindent}{0pt}
  \begin{document}
\fi
\providecommand{\toprule}{\hline}
\providecommand{\midrule}{\hline}
\providecommand{\bottomrule}{\hline}

)";

}  // namespace

std::string to_terminal(const Document& document) {
  return render(document, "{}\n", in_terminal, terminal_table);
}

std::string to_markdown(const Document& document) {
  return render(document, "### {}\n", in_markdown, markdown_table);
}

std::string to_latex(const Document& document) {
  return latex_opening + render(document, "\\subsubsection*{{{}}}\n", in_latex, latex_table) +
         "\\assayend\n";
}

}  // namespace assay
