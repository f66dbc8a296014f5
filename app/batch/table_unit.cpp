#include "app/batch/table_unit.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <fstream>

#include "app/base/file_error.hpp"
#include "app/export/csv_rows.hpp"
#include "app/io/units.hpp"
#include "gpu/core/measure.hpp"
#include "gpu/core/type_list.hpp"

namespace limen::batch {
namespace {

/// The power of a length in a measure: 1 for lengths, 2 for areas, and 0 for the rest.
int get_length_exponent(Dimension dimension) {
  using enum Dimension;
  return dimension == area ? 2 : dimension == length || dimension == x_length || dimension == y_length ? 1 : 0;
}

/// Columns are identified by name, since `limen merge` has only the CSV header.
int get_column_length_exponent(std::string_view name) {
  if (name == "pixel_width" || name == "pixel_height") return 1;
  if (name == "foreground_area" || name == "mean_object_area") return 2;
  for (const MeasureInfo& info : measure_infos) {
    const auto is_child_statistic = [&](std::string_view statistic) {
      return info.child_summary != ChildSummary::none && name.ends_with(std::format("_{}_{}", info.name, statistic));
    };
    if (name == info.name || is_child_statistic("total") || is_child_statistic("mean"))
      return get_length_exponent(info.dimension);
  }
  return 0;
}

constexpr std::string_view mixed_units_hint =
    "give all one pixel size, as --pixel-size 0.65um or --pixel-size 1px does, or measure them in separate tables";

}  // namespace

void TableUnitSelector::add_unit(const std::string& unit, const std::filesystem::path& source) {
  if (unit == unit_) return;
  if (!unit_.empty() && !can_convert_unit(unit, unit_)) {
    throw Error(std::format("a table has one unit, but {} is measured in {} and {} in {}; {}",
                            escape_non_printable(unit_source_), escape_non_printable(unit_),
                            escape_non_printable(source), escape_non_printable(unit), mixed_units_hint));
  }
  if (unit_.empty() || get_metres_per_unit(unit) < get_metres_per_unit(unit_)) {
    unit_ = unit;
    unit_source_ = source;
  }
}

bool can_convert_unit(std::string_view from, std::string_view to) {
  return from == to || (get_metres_per_unit(from) && get_metres_per_unit(to));
}

double get_conversion_factor(std::string_view column_name, std::string_view from, std::string_view to) {
  const double factor = convert_length(1, from, to);
  const int exponent = get_column_length_exponent(column_name);
  return exponent == 2 ? factor * factor : exponent == 1 ? factor : 1;
}

void convert_table_unit(Table& table, const std::string& from, const std::string& to) {
  if (from == to) return;
  if (!can_convert_unit(from, to)) {
    throw Error(std::format("is measured in {}, but its table in {}; {}", from, to, mixed_units_hint));
  }
  for (auto& [name, cells] : table.columns) {
    const auto exponent = table.length_exponents.find(name);
    const bool is_built_in = exponent == table.length_exponents.end();
    if (!is_built_in && std::isnan(exponent->second)) {
      throw Error(std::format("is measured in {}, but its table in {}, and the formula of '{}' cannot be converted; {}",
                              from, to, name, mixed_units_hint));
    }
    const double factor =
        is_built_in ? get_conversion_factor(name, from, to) : std::pow(convert_length(1, from, to), exponent->second);
    std::visit(Overloaded{[&](std::string& text) { text = name == "unit" ? to : text; },
                          [&](double& number) { number *= factor; },
                          [&](std::vector<double>& numbers) {
                            for (double& number : numbers) number *= factor;
                          },
                          [](Table::TextCells&) {}},
               cells);
  }
}

std::string read_table_unit(const std::filesystem::path& path) {
  if (std::error_code ignored; !is_regular_file(path, ignored)) return {};
  std::ifstream table(path);
  std::string header;
  std::string row;
  std::getline(std::getline(table, header), row);
  const std::vector<std::string_view> names = split_csv_line(header);
  const std::vector<std::string_view> cells = split_csv_line(row);
  const auto index = size_t(std::ranges::find(names, "unit") - names.begin());
  return std::string(index < std::min(names.size(), cells.size()) ? cells[index] : "");
}

}  // namespace limen::batch
