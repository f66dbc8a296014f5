#include "app/export/csv_rows.hpp"

#include <array>
#include <cmath>

#include "app/base/file_error.hpp"
#include "app/base/text.hpp"
#include "gpu/core/type_list.hpp"
#include "gpu/cpu/parallel.hpp"

namespace limen {
namespace {

std::string format_text_cell(std::string_view raw) {
  std::string text = escape_spreadsheet_text(raw);
  // Spreadsheets in many locales treat semicolons as separators.
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

/// A column prepared for output: either one `text` for all rows, or per-row `numbers`, which may index `labels`.
struct FormattedColumn {
  std::string text;
  std::span<const double> numbers;
  std::vector<std::string> labels;

  explicit FormattedColumn(const Table::Cells& cells) {
    std::visit(Overloaded{[&](const std::string& raw) { text = format_text_cell(raw); },
                          [&](double number) { append_csv_number(text, number); },
                          [&](const std::vector<double>& row_values) { numbers = row_values; },
                          [&](const Table::TextCells& texts) {
                            numbers = texts.indices;
                            for (const std::string& label : texts.labels) labels.push_back(format_text_cell(label));
                          }},
               cells);
  }
};

std::string format_rows(std::span<const FormattedColumn> columns, size_t begin, size_t end) {
  std::string text;
  for (size_t row = begin; row < end; ++row) {
    for (const FormattedColumn& column : columns) {
      if (column.numbers.empty()) {
        text += column.text;
      } else if (!column.labels.empty()) {
        text += column.labels[size_t(column.numbers[row])];
      } else {
        append_csv_number(text, column.numbers[row]);
      }
      text += ',';
    }
    text.back() = '\n';
  }
  return text;
}

}  // namespace

std::string escape_spreadsheet_text(std::string_view raw) {
  std::string text = escape_non_printable(raw);
  if (trim_whitespace(text).find_first_of("=+-@") == 0) text.insert(text.begin(), '\'');
  return text;
}

// Integers are written exactly; other values with 9 significant digits, the precision of a float pixel.
void append_csv_number(std::string& row, double value) {
  if (!std::isfinite(value)) return;
  std::array<char, 32> text;
  const bool is_integer = std::abs(value) < 0x1p53 && value == double(int64_t(value));
  const auto written = is_integer ? std::to_chars(text.begin(), text.end(), int64_t(value))
                                  : std::to_chars(text.begin(), text.end(), value, std::chars_format::general, 9);
  row.append(text.begin(), written.ptr);
}

std::string format_csv(const Table& table) { return format_csv(table, 0, table.row_count); }

std::string format_csv(const Table& table, size_t first_row, size_t row_count) {
  std::string text;
  std::vector<FormattedColumn> columns;
  for (const auto& [name, cells] : table.columns) {
    text += name + ',';
    columns.emplace_back(cells);
  }
  text.back() = '\n';

  std::vector<std::string> chunks(cpu::get_chunk_count(row_count, 1024));
  cpu::run_chunks(chunks.size(), [&](size_t chunk) {
    chunks[chunk] = format_rows(columns, first_row + row_count * chunk / chunks.size(),
                                first_row + row_count * (chunk + 1) / chunks.size());
  });
  for (std::string& chunk : chunks) text += std::exchange(chunk, {});
  return text;
}

std::vector<std::string_view> split_csv_line(std::string_view line) {
  std::vector<std::string_view> cells;
  bool is_quoted = false;
  size_t start = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    is_quoted ^= line[i] == '"';
    if (line[i] != ',' || is_quoted) continue;
    cells.push_back(line.substr(start, i - start));
    start = i + 1;
  }
  cells.push_back(line.substr(start));
  return cells;
}

}  // namespace limen
