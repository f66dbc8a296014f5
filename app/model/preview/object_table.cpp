#include "app/model/preview/object_table.hpp"

#include "app/base/file_error.hpp"
#include "app/export/csv_rows.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/filters/objects/selection.hpp"
#include "gpu/recipe/fields.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>
#include <utility>

namespace limen::gui {
namespace {

/// In place of a channel's index, for the columns of a separated stain.
constexpr int stain_channel = -1;

std::string format_copied_cell(const MeasurementColumn& column, uint32_t object) {
  const double value = column.values[object];
  if (column.labels.empty()) return std::isnan(value) ? "" : format_number(value);
  return escape_spreadsheet_text(column.labels[size_t(value)]);
}

}  // namespace

std::shared_ptr<const Measurements> measure_table_columns(LayerTables& tables, size_t layer_index) {
  const StepResult& result = tables.get_evaluation().layers[layer_index].get_last_result();
  Measurements measurements{tables.collect_columns(layer_index, get_all_measures(), true), {}};
  int channel = 0;
  for (const MeasurementColumn& column : describe_columns(result, get_all_measures())) {
    channel =
        !measurements.measures.empty() && measurements.measures.back().measure == column.measure ? channel + 1 : 0;
    measurements.measures.push_back(
        {*column.measure, channel < std::ssize(result.source.channels) ? channel : stain_channel});
  }
  return std::make_shared<const Measurements>(std::move(measurements));
}

size_t ObjectTable::find_column(Measure measure) const {
  return std::ranges::find(measurements->measures, measure, &MeasureRequest::measure) - measurements->measures.begin();
}

ColumnStatistics compute_column_statistics(std::span<const double> values) {
  auto present = values | std::views::filter([](double value) { return !std::isnan(value); });
  if (present.empty()) return {NAN, NAN, NAN, NAN, NAN};
  ColumnStatistics statistics{0, 0, present.front(), present.front(), 0};
  double count = 0;
  for (const double value : present) {
    statistics.minimum = std::min(statistics.minimum, value);
    statistics.maximum = std::max(statistics.maximum, value);
    statistics.total += value;
    ++count;
  }
  statistics.mean = statistics.total / count;
  double squares = 0;
  for (const double value : present) squares += (value - statistics.mean) * (value - statistics.mean);
  statistics.deviation = count > 1 ? std::sqrt(squares / (count - 1)) : NAN;
  // Equal objects at different positions differ by rounding errors.
  if (statistics.deviation < 1e-10 * std::abs(statistics.mean)) statistics.deviation = 0;
  return statistics;
}

std::string format_column_heading(const Measurements& measurements, size_t column_index,
                                  std::span<const std::string> channel_names) {
  const MeasurementColumn& column = measurements.columns[column_index];
  std::string heading = format_key_label(column.name);
  if (column_index < measurements.measures.size() && measurements.measures[column_index].channel != stain_channel) {
    const auto [measure, channel] = measurements.measures[column_index];
    heading = format_key_label(get_measure_info(measure).name);
    if (is_intensity(measure)) {
      heading += channel_names.size() > 1 && size_t(channel) < channel_names.size() ? ", " + channel_names[channel]
                                                                                    : " intensity";
    }
  }
  return escape_non_printable(column.unit.empty() ? heading : std::format("{} ({})", heading, column.unit));
}

std::string format_table_rows(const ObjectTable& table, const std::vector<bool>& is_selected) {
  std::string text = "object";
  for (const MeasurementColumn& column : table.get_columns()) {
    text += '\t' + column.name;
    if (!column.unit.empty()) text += std::format(" ({})", escape_non_printable(column.unit));
  }
  for (size_t row = 0; row < table.get_row_count(); ++row) {
    const uint32_t object = table.get_object_index(row);
    if (!is_selected[object]) continue;
    text += '\n' + std::to_string(object + 1);
    for (const MeasurementColumn& column : table.get_columns()) (text += '\t') += format_copied_cell(column, object);
  }
  return text + '\n';
}

Step make_limit_step(const MeasureRequest& request) {
  KeepObjects keep;
  keep.measure = request.measure;
  if (is_intensity(keep.measure) && request.channel != stain_channel) keep.channel = request.channel + 1;
  return keep;
}

ObjectTable sort_table(ObjectTable table, SortOrder order) {
  if (order == SortOrder{} || order.column > table.get_columns().size()) return table;

  std::vector<std::pair<double, uint32_t>> keys(table.get_row_count());
  for (uint32_t object_index = 0; object_index < keys.size(); ++object_index) {
    const double value = order.column == 0 ? object_index : table.get_columns()[order.column - 1].values[object_index];
    keys[object_index] = {std::isnan(value) ? INFINITY : order.is_descending ? -value : value, object_index};
  }
  std::ranges::sort(keys);
  table.objects_by_row.resize(keys.size());
  table.rows_by_object.resize(keys.size());
  for (uint32_t row = 0; row < keys.size(); ++row) {
    table.objects_by_row[row] = keys[row].second;
    table.rows_by_object[keys[row].second] = row;
  }
  return table;
}

}  // namespace limen::gui
