#include "app/export/summary_table.hpp"

#include <cmath>
#include <numeric>
#include <ranges>

#include "app/io/units.hpp"
#include "app/tuning/sensitivity.hpp"
#include "gpu/eval/layer_summary.hpp"

namespace limen {
namespace {

double divide_or_nan(double numerator, uint64_t denominator) {
  return denominator > 0 ? numerator / double(denominator) : NAN;
}

struct SummaryBuilder {
  std::vector<RegionSummary> regions;
  Table table{regions.size(), {}};

  void add_region_column(std::string name, auto&& get_value) {
    std::vector<double> values;
    values.reserve(regions.size());
    for (const RegionSummary& region : regions) values.push_back(double(get_value(region)));
    table.columns.emplace_back(std::move(name), std::move(values));
  }

  /// For a value that is known only for the entire layer.
  void add_layer_column(std::string name, double value) {
    add_region_column(std::move(name),
                      [&](const RegionSummary& region) { return &region == regions.data() ? value : NAN; });
  }

  void add_total_columns(const StepResult& result) {
    const PixelSize& pixel_size = result.pixel_size;
    if (regions.size() > 1) {
      table.columns.emplace_back(
          "region", Table::TextCells{{std::from_range, regions | std::views::transform(&RegionSummary::name)},
                                     {std::from_range, std::views::iota(0, int(regions.size()))}});
    }
    table.columns.insert(table.columns.end(), {{"width", double(result.gray.get_size().width)},
                                               {"height", double(result.gray.get_size().height)},
                                               {"unit", convert_unit_to_ascii(pixel_size.unit)},
                                               {"pixel_width", pixel_size.width},
                                               {"pixel_height", pixel_size.height},
                                               {"threshold", result.get_threshold().value_or(NAN)}});
    const auto get_area = [&](const RegionSummary& region) {
      return double(region.totals.foreground_pixel_count) * pixel_size.width * pixel_size.height;
    };
    add_region_column("valid_pixels", [](const auto& region) { return region.totals.valid_pixel_count; });
    add_region_column("foreground_pixels", [](const auto& region) { return region.totals.foreground_pixel_count; });
    add_region_column("area_fraction", [](const auto& region) {
      return divide_or_nan(double(region.totals.foreground_pixel_count), region.totals.valid_pixel_count);
    });
    add_region_column("foreground_area", get_area);
    add_region_column("objects", [](const auto& region) { return region.totals.object_count; });
    add_region_column("mean_object_area",
                      [&](const auto& region) { return divide_or_nan(get_area(region), region.totals.object_count); });
    table.columns.emplace_back("note", result.note);
    table.columns.emplace_back("estimates", format_estimates(result.estimates));
  }

  void add_rule_columns(const MeasurementColumn& column, size_t index) {
    add_region_column(column.name + "_objects",
                      [&](const auto& region) { return region.rule_totals[index].object_count; });
    const bool is_class = column.role == ColumnRole::membership;
    const std::string name = column.name + (is_class ? "_percent" : "_average");
    add_region_column(name, [&](const RegionSummary& region) {
      const RuleTotals& totals = region.rule_totals[index];
      return is_class ? divide_or_nan(100 * totals.sum, region.totals.object_count)
                      : divide_or_nan(totals.sum, totals.object_count);
    });
    table.length_exponents[name] = column.length_exponent;
  }

  /// The cells are empty without a sensitivity.
  void add_sensitivity_columns(const std::optional<Sensitivity>& sensitivity) {
    const Sensitivity values = sensitivity.value_or(Sensitivity{});
    const auto add_column = [&](const char* name, double value) { add_layer_column(name, sensitivity ? value : NAN); };
    table.columns.emplace_back("sensitivity_parameter", values.perturbation.parameter);
    add_column("sensitivity_margin", values.perturbation.margin);
    add_column("area_fraction_min", values.minimum.area_fraction);
    add_column("area_fraction_max", values.maximum.area_fraction);
    add_column("objects_min", values.minimum.object_count);
    add_column("objects_max", values.maximum.object_count);
  }
};

}  // namespace

Table make_summary_table(Evaluator& evaluator, const Evaluation& evaluation, size_t layer_index,
                         const TableOptions& options) {
  const StepResult& result = evaluation.layers[layer_index].get_last_result();
  LayerTables tables(evaluation);
  std::vector<LayerTables::ColumnPointer> rule_columns;
  rule_columns.reserve(result.column_rules.size());
  for (size_t i = 0; i < result.column_rules.size(); ++i)
    rule_columns.push_back(tables.get_rule_column(layer_index, i));

  SummaryBuilder builder{summarize_regions(result, rule_columns)};
  builder.add_total_columns(result);
  if (options.has_sensitivity) {
    VariationRunner variations(evaluator, evaluation, layer_index);
    builder.add_sensitivity_columns(compute_sensitivity(variations, options.perturbation));
  }
  for (const auto& [name, value] : result.summary_values) builder.add_layer_column(name, value);
  for (size_t i = 0; i < rule_columns.size(); ++i) builder.add_rule_columns(*rule_columns[i], i);
  return std::move(builder.table);
}

}  // namespace limen
