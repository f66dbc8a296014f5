#pragma once

#include <memory>

#include "app/base/output_file.hpp"
#include "app/export/table.hpp"

namespace limen {

/// Concatenates tables into a CSV file that R, pandas and spreadsheets read without options. Rows are written as they
/// are added, but the file becomes visible only at commit_file(). Throws FileError.
class CsvFile {
 public:
  CsvFile(const std::filesystem::path& path, const InputFiles& inputs);

  /// Appends the rows of `table`. Columns are matched by name; missing columns get empty cells.
  void add_entry(const Table& table);
  /// Like add_entry(), for text returned by format_csv().
  void add_csv_text(std::string_view csv);
  /// Whether the new content includes every row of the file that commit_file() would replace.
  bool includes_existing_rows() const;
  void commit_file(IfExists if_exists = IfExists::replace);

 private:
  /// Rewrites the file with the current `header_`, padding existing rows with empty cells.
  void extend_columns(size_t old_column_count);
  /// Calls `write`. A failed write can leave a partial row, so every later call throws.
  void run_guarded_write(auto&& write);

  std::unique_ptr<OutputFile> file_;
  std::vector<std::string> header_;
  bool is_intact_ = true;
};

}  // namespace limen
