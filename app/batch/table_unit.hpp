#pragma once

#include <filesystem>
#include <string>

#include "app/export/table.hpp"

// A table has one unit. Units here are spelled as in its `unit` column, such as "um" or "px".
namespace limen::batch {

/// Chooses the smallest of the units of a table's inputs, which does not depend on their order.
class TableUnitSelector {
 public:
  /// `source` is the file that uses `unit`. Throws Error if `unit` cannot be converted to those added before.
  void add_unit(const std::string& unit, const std::filesystem::path& source);
  /// Empty if none was added.
  const std::string& get_unit() const { return unit_; }

 private:
  std::string unit_;
  std::filesystem::path unit_source_;
};

bool can_convert_unit(std::string_view from, std::string_view to);

/// The multiplier for the values of `column_name`; 1 unless they are lengths or areas.
double get_conversion_factor(std::string_view column_name, std::string_view from, std::string_view to);

/// Converts the lengths, the areas and the `unit` column. Throws Error if that is not possible.
void convert_table_unit(Table& table, const std::string& from, const std::string& to);

/// The unit in the first row of a CSV file; empty if there is none.
std::string read_table_unit(const std::filesystem::path& path);

}  // namespace limen::batch
