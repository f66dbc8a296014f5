#include "gpu/analysis/measurements.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>

#include "gpu/analysis/stains.hpp"
#include "gpu/ops/object_ops.hpp"

namespace limen {
namespace {

std::string format_measure_unit(Measure measure, const std::string& length_unit) {
  if (get_measure_info(measure).dimension == Dimension::angle) return "deg";
  return format_unit_power(length_unit, get_dimension(measure));
}

}  // namespace

std::string format_unit_power(const std::string& length_unit, double exponent) {
  if (exponent == 0) return {};
  return exponent == 1 ? length_unit : exponent == 2 ? length_unit + "²" : std::format("{}^{}", length_unit, exponent);
}

Array<double> measure_areas(const LabelMap& objects) {
  const MeasureRequest area{Measure::area};
  return objects.mask.get_backend().get_object_ops().measure_objects(objects, {}, {}, {&area, 1}).front();
}

std::span<const Measure> get_all_measures() {
  static constexpr auto all = [] {
    std::array<Measure, measure_infos.size()> measures{};
    for (size_t i = 0; i < measures.size(); ++i) measures[i] = measure_infos[i].measure;
    return measures;
  }();
  return all;
}

std::vector<Array<double>> measure_in_file_units(const LabelMap& objects, const MultiChannelImage& source,
                                                 const PixelSize& pixel_size,
                                                 std::span<const MeasureRequest> requests) {
  Backend& backend = objects.mask.get_backend();
  std::vector<Array<double>> columns = backend.get_object_ops().measure_objects(objects, source, pixel_size, requests);
  for (size_t i = 0; i < columns.size() && source.value_offset != 0; ++i) {
    const Dimension dimension = get_measure_info(requests[i].measure).dimension;
    if (dimension != Dimension::intensity && dimension != Dimension::intensity_sum) continue;
    std::vector<double> values = columns[i].copy_to_vector();
    const std::vector<double> weights = dimension == Dimension::intensity_sum ? measure_areas(objects).copy_to_vector()
                                                                              : std::vector(values.size(), 1.0);
    for (size_t object = 0; object < values.size(); ++object) values[object] += weights[object] * source.value_offset;
    columns[i] = Array<double>(backend, values);
  }
  return columns;
}

std::vector<MeasurementColumn> describe_columns(const StepResult& step_result, std::span<const Measure> measures) {
  const std::string_view stain_name = get_stain_name(step_result.unfiltered);
  std::vector<MeasurementColumn> columns;
  for (const Measure measure : measures) {
    const std::string_view name = get_measure_info(measure).name;
    const int channel_count = is_intensity(measure) ? int(step_result.source.channels.size()) : 1;
    for (int channel = 0; channel < channel_count; ++channel) {
      columns.push_back({channel_count > 1 ? std::format("{}_{}", name, channel + 1) : std::string(name),
                         format_measure_unit(measure, step_result.pixel_size.unit),
                         {},
                         ColumnRole::measure,
                         double(get_dimension(measure)),
                         measure});
    }
    if (stain_name.empty() || !is_intensity(measure)) continue;
    columns.push_back(columns.back());
    columns.back().name = std::format("{}_{}", name, stain_name);
  }
  return columns;
}

std::vector<MeasurementColumn> measure_objects(const StepResult& step_result, std::span<const Measure> measures) {
  std::vector<MeasurementColumn> columns = describe_columns(step_result, measures);
  std::vector<MeasureRequest> requests;
  for (const MeasurementColumn& column : columns) {
    const bool is_next_channel = !requests.empty() && requests.back().measure == column.measure;
    requests.push_back({*column.measure, is_next_channel ? requests.back().channel + 1 : 0});
  }
  // A separated stain is measured as one more channel.
  MultiChannelImage source = step_result.source;
  if (!get_stain_name(step_result.unfiltered).empty()) {
    source.channels.push_back(step_result.unfiltered.get_image());
    if (!source.channel_valid.empty()) source.channel_valid.push_back(step_result.unfiltered.get_valid_mask());
  }
  const std::vector<Array<double>> values =
      measure_in_file_units(step_result.mask.get_label_map(), source, step_result.pixel_size, requests);
  for (size_t i = 0; i < columns.size(); ++i) columns[i].values = values[i].copy_to_vector();
  return columns;
}

BitMask select_by_min_area(const LabelMap& objects, double min_area) {
  return objects.mask.get_backend().get_object_ops().select_objects_in_range(objects, measure_areas(objects), min_area,
                                                                             double(max_pixels));
}

// Uses a counting sort, because a comparison sort would take longer than all other steps on a GPU.
double compute_typical_area(const LabelMap& objects) {
  if (objects.count == 0) return 0;
  const std::vector<double> areas = measure_areas(objects).copy_to_vector();
  std::vector<uint32_t> dense_counts(std::min<size_t>(size_t(std::ranges::max(areas)) + 1, 1 << 16));
  std::map<double, uint32_t> sparse_counts;
  for (const double area : areas)
    ++(area < double(dense_counts.size()) ? dense_counts[size_t(area)] : sparse_counts[area]);

  std::vector<std::pair<double, double>> cumulative_weights;
  double total = 0;
  const auto add_area = [&](double area, uint32_t count) {
    if (count > 0) cumulative_weights.emplace_back(total += std::sqrt(area) * count, area);
  };
  for (size_t area = 0; area < dense_counts.size(); ++area) add_area(double(area), dense_counts[area]);
  for (const auto& [area, count] : sparse_counts) add_area(area, count);
  return std::ranges::lower_bound(cumulative_weights, std::pair(total / 2, 0.0))->second;
}

}  // namespace limen
