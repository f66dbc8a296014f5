#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/export/table.hpp"

// CSV that R, pandas and spreadsheets read without options. Cells contain no newlines, so each row is one line.
namespace limen {

/// Formats the header and all rows.
std::string format_csv(const Table& table);
/// Formats the header and `row_count` rows starting at `first_row`.
std::string format_csv(const Table& table, size_t first_row, size_t row_count);

/// `raw` on one line, and such that no spreadsheet takes it for a formula.
std::string escape_spreadsheet_text(std::string_view raw);

/// Appends `value` as a cell; a non-finite value appends nothing.
void append_csv_number(std::string& row, double value);

/// Splits `line` (without its newline) into cells. Quotes are not removed.
std::vector<std::string_view> split_csv_line(std::string_view line);

}  // namespace limen
