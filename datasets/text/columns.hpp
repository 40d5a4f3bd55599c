// The columns of a table, and the user's choice among them.
#pragma once

#include <string>
#include <vector>

namespace assay {

inline constexpr size_t max_columns = 1'000'000;

/// Refuses a table of more than `max_columns`.
void require_columns(size_t count, const std::string& what);

struct Column {
  std::string name;
  bool named = false;    ///< The file gave the name.
  std::string left_out;  ///< Why it is not used; empty if it is.
};

/// Applies `--columns` and `--drop`, and returns the indices of the columns to use, in order.
std::vector<size_t> select_columns(std::vector<Column>& columns,
                                   const std::vector<std::string>& wanted,
                                   const std::vector<std::string>& drop, const std::string& path);

/// Adds a note on the columns left out, if there are any.
void note_left_out(const std::vector<Column>& columns, std::vector<std::string>& notes);

/// Whether a column of this name, such as "index" or "CustomerID", may just identify its row.
bool is_id_name(const std::string& name);

/// Their names, for a message.
std::string listed(const std::vector<Column>& columns);

/// Such as "a, b and 7 more".
std::string shortened_list(const std::vector<std::string>& items);

}  // namespace assay
