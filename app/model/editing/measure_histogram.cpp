#include "app/model/editing/measure_histogram.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/core/rounding.hpp"
#include "gpu/filters/objects/selection.hpp"
#include "gpu/ops/object_ops.hpp"
#include "gpu/recipe/fields.hpp"

namespace limen::gui {

std::optional<MeasureLimits> get_measure_limits(const Step& step) {
  const Rejection rejection = get_step_info(step).rejection;
  if (rejection != Rejection::outside_bounds && rejection != Rejection::within_bounds) return {};
  // Without a choice of measure, the bounds are an area in pixels.
  MeasureLimits limits{{{}, {}, rejection == Rejection::outside_bounds}, Measure::area, {}, true};
  for (const Field& field : get_step_fields(step)) {
    if (field.param.role == Role::lower_bound) limits.low_key = field.param.key;
    if (field.param.role == Role::upper_bound) limits.high_key = field.param.key;
    if (field.param.scale == Scale::channel && field.value) limits.channel = int(*field.value);
    if (field.param.role == Role::measure) {
      limits.measure = Measure(int(*field.value));
      limits.is_in_pixels = false;
    }
  }
  return limits;
}

MeasureHistogram::MeasureHistogram(std::span<const double> values) {
  for (const double value : values) {
    if (std::isfinite(value)) range.merge_range({float(value), float(value), value == std::floor(value)});
  }
  // Subsample to at most 50,000 values: more do not change the plot, and it is recomputed on each slider move.
  const size_t stride = values.size() / 50'000 + 1;
  for (size_t i = 0; i < values.size(); i += stride) {
    if (std::isfinite(values[i])) ++counts[std::min(int(convert_to_position(values[i]) * bin_count), bin_count - 1)];
  }
}

double MeasureHistogram::convert_to_position(double value) const {
  if (range.get_width() == 0) return value < range.low ? 0 : value > range.high ? 1 : 0.5;
  value = std::clamp<double>(value, range.low, range.high);
  return is_logarithmic() ? std::log(value / range.low) / std::log(double(range.high) / range.low)
                          : (value - range.low) / range.get_width();
}

double MeasureHistogram::convert_to_value(double position) const {
  return is_logarithmic() ? range.low * std::pow(double(range.high) / range.low, position)
                          : range.low + position * range.get_width();
}

double MeasureHistogram::convert_to_rounded_value(double position) const {
  const double value = convert_to_value(position);
  const double step = std::abs(convert_to_value(position + 0.005) - value);
  const double unit = std::max(step > 0 ? round_down_to_power_of_ten(step) : 1, range.is_integer ? 1.0 : 0.0);
  return round_to_multiple(value, unit);
}

std::vector<double> MeasureHistogram::choose_tick_values(int count) const {
  std::vector<double> ticks;
  if (!(range.get_width() > 0)) return {range.low};
  const double step =
      std::max(round_to_nice_number(range.get_width() / std::max(count, 1)), range.is_integer ? 1.0 : 0.0);
  for (int i = 0; i <= 4 * count; ++i) {
    const double value = convert_to_value(i / (4.0 * std::max(count, 1)));
    const double tick = is_logarithmic() ? round_to_nice_number(value) : round_to_multiple(value, step);
    const bool is_apart =
        ticks.empty() || (convert_to_position(tick) - convert_to_position(ticks.back())) * count > 0.6;
    if (tick >= range.low && tick <= range.high && is_apart) ticks.push_back(tick);
  }
  return ticks;
}

MeasureHistogram compute_measure_histogram(const MeasureLimits& limits, const StepResult& input) {
  const LabelMap& objects = input.mask.get_label_map();
  if (objects.count == 0) return MeasureHistogram({});
  StepResult measured = input;
  if (limits.is_in_pixels) measured.pixel_size = {};
  const auto channel =
      limits.channel.transform([&](int number) { return std::min(number, int(input.source.channels.size())); });
  return MeasureHistogram(ObjectLimits{limits.measure, {}, {}, channel}.measure_values(measured).copy_to_vector());
}

}  // namespace limen::gui
