#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace limen::batch {

/// The name and value of everything that an input can be pooled by.
using InputFields = std::vector<std::pair<std::string, std::string>>;

/// Checks the names of --summary-by against the fields of the inputs, and returns them as the fields spell them. `all`
/// gives none. Throws Error.
std::vector<std::string> resolve_pooling_keys(std::span<const std::string> names, std::span<const InputFields> inputs);

/// Pools the rows of a summary into one for each value of the keys, layer and region. It reads CSV text and identifies
/// columns by name, since a resumed run and `limen merge` have nothing else.
class SummaryPool {
 public:
  /// `keys` are from resolve_pooling_keys().
  explicit SummaryPool(std::vector<std::string> keys) : keys_(std::move(keys)) {}

  /// Makes this the input that add_csv_text() adds to. An input that failed is only counted.
  void start_input(const InputFields& fields, bool has_failed);
  /// A header and rows, all in one unit. `layer_name`, unless empty, stands in for a `layer` column.
  void add_csv_text(std::string_view csv, std::string_view layer_name = {});

  /// The header and the rows, with the keys' values in the order of their first inputs.
  std::string format_pooled_csv() const;
  /// Whether each row of the pooled summary at `path` is among these rows, unchanged or with more images.
  bool includes_existing_rows(const std::filesystem::path& path) const;

 private:
  struct ColumnTotal {
    /// The cell on which all rows agree, or else empty.
    std::string common_cell;
    size_t row_count = 0;
    /// Of the values, each times its weight if the column is a mean. NaN if one is missing.
    double sum = 0;
  };

  struct PooledRow {
    std::string layer;
    std::string region;
    size_t image_count = 0;
    size_t plane_count = 0;
    size_t last_input_number = 0;
    std::map<std::string, ColumnTotal, std::less<>> totals = {};

    /// NaN unless every plane has the column.
    double get_sum(std::string_view column) const;
    std::string get_common_cell(std::string_view column) const;
    std::string format_cell(const std::string& column) const;
  };

  struct Pool {
    /// Each followed by a comma.
    std::string key_cells;
    size_t failed_count = 0;
    std::vector<PooledRow> rows = {};
  };

  void add_row(std::span<const std::string_view> names, std::span<const std::string_view> cells,
               std::string_view layer_name);

  std::vector<std::string> keys_;
  /// In the order of their first appearance.
  std::vector<std::string> value_columns_;
  std::vector<std::string> layers_;
  std::vector<Pool> pools_;
  std::map<std::string, size_t> pool_indices_;
  /// The names of all inputs' fields. Those columns are text, whatever their names end in.
  std::vector<std::string> field_names_;
  bool has_region_column_ = false;
  size_t current_pool_index_ = 0;
  size_t input_count_ = 0;
};

}  // namespace limen::batch
