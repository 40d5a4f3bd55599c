// Headings, sentences and tables, and their text in each markup. Whatever they hold stays text.
#pragma once

#include "bench/report/text_table.hpp"

namespace assay {

struct Table {
  std::vector<TextRow> rows;  ///< The first is the headings. All are of one length.
  std::size_t left = 1;       ///< That many columns are flush left, as is the last, of notes.
  std::string caption{};
};

struct Section {
  std::string heading;
  std::vector<std::string> lines{};
  std::vector<Table> tables{};
};

using Document = std::vector<Section>;

std::string to_terminal(const Document& document);
std::string to_markdown(const Document& document);
/// It compiles alone, and can be `\input` into a document that loads longtable.
std::string to_latex(const Document& document);

}  // namespace assay
