#include "gpu/recipe/levels.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <string_view>
#include <vector>

#include "gpu/core/error.hpp"
#include "gpu/filters/global/threshold.hpp"
#include "gpu/filters/local/local_threshold.hpp"

namespace limen {
namespace {

constexpr std::string_view global_level_key = "threshold";
constexpr std::string_view colour_bounds_key = "bounds";

double compute_robust_range_width(const Histogram& histogram) {
  return std::max(histogram.compute_quantile(0.9995) - histogram.compute_quantile(0.0005), histogram.step);
}

/// About 1/50 of the robust value range, which is 5 for a well-exposed 8-bit image.
double compute_intensity_margin(const Histogram& histogram) {
  const double margin = round_to_nice_number(compute_robust_range_width(histogram) / 50);
  return histogram.is_integer ? std::max(margin, 1.0) : margin;
}

int get_period(const Param& cyclic) { return int(cyclic.max - cyclic.min) + 1; }

int wrap_cyclic_value(const Param& cyclic, int value) {
  const int period = get_period(cyclic);
  return (value % period + period) % period;
}

/// The distance from a cyclic lower bound up to its upper bound.
int get_cyclic_width(const Field& low, const Field& high) {
  return wrap_cyclic_value(low.param, int(*high.value - *low.value));
}

/// Returns 5, or less for a narrow cyclic range, which 5 would collapse.
double compute_colour_margin(const Step& range) {
  for (const auto& [low, high] : get_bound_pairs(range)) {
    if (low.param.is_cyclic) return std::clamp(get_cyclic_width(low, high) / 5, 1, 5);
  }
  return 5;
}

float round_down_to_float(double level) {
  const auto nearest = float(level);
  return nearest <= level ? nearest : std::nextafter(nearest, -std::numeric_limits<float>::infinity());
}

void set_clamped_field(Step& filter, const Field& field, double value) {
  value = std::clamp(value, field.param.min, field.param.max);
  set_parameter_value(filter, field.param.key, field.type == Field::Type::integer ? std::round(value) : value);
}

/// Moves each pair of bounds inward by `amount`, at most to their midpoint. Bounds that exclude nothing are unchanged.
Step narrow_colour_range(Step range, double amount) {
  for (const auto& [low, high] : get_bound_pairs(range)) {
    const double low_value = low.value.value_or(low.param.min);
    const double high_value = high.value.value_or(high.param.max);
    if (low.param.is_cyclic) {
      const int period = get_period(low.param);
      const int width = get_cyclic_width(low, high);
      if (width == period - 1) continue;
      const int inset = std::clamp(int(std::lround(amount)), (width + 1 - period) / 2, width / 2);
      set_parameter_value(range, low.param.key, wrap_cyclic_value(low.param, int(low_value) + inset));
      set_parameter_value(range, high.param.key, wrap_cyclic_value(high.param, int(high_value) - inset));
      continue;
    }
    const double inset =
        std::min(std::abs(amount) < 1 ? amount : std::round(amount), std::floor((high_value - low_value) / 2));
    if (low_value > low.param.min) set_clamped_field(range, low, low_value + inset);
    if (high_value < high.param.max) set_clamped_field(range, high, high_value - inset);
  }
  return range;
}

Threshold convert_bounds_to_threshold(const ThresholdBounds& bounds, const StepResult& result) {
  Threshold manual;
  manual.exclusion = result.exclusion;
  if (bounds.high)
    manual.high =
        (bounds.is_integer ? std::floor(*bounds.high) : round_down_to_float(*bounds.high)) + result.value_offset;
  if (bounds.low) {
    const double low = bounds.includes_low ? float(*bounds.low)
                       : bounds.is_integer ? std::floor(*bounds.low) + 1
                                           : std::nextafter(round_down_to_float(*bounds.low), float(unbounded));
    manual.low = std::min(low + result.value_offset, manual.high.value_or(unbounded));
  }
  return manual;
}

bool has_absolute_bounds(const Step& threshold) { return find_role_field(threshold, Role::lower_bound).has_value(); }

/// `bounds` are those of `result`, possibly with a different upper bound.
Step move_threshold_bounds(const Step& threshold, const StepResult& result, ThresholdBounds bounds, double level) {
  // Such a filter uses both bounds for one side, so a manual threshold cannot replace it.
  if (has_absolute_bounds(threshold) && find_role_field(threshold, Role::foreground)) {
    const double bound = float(level) + result.value_offset;
    Step moved = threshold;
    set_role_value(moved, bounds.low ? Role::lower_bound : Role::upper_bound, bound);
    const auto [low, high] = get_bound_pairs(moved).front();
    if (low.value && high.value && *low.value > *high.value) {
      set_role_value(moved, bounds.low ? Role::upper_bound : Role::lower_bound, bound);
    }
    return moved;
  }
  (bounds.low ? bounds.low : bounds.high) = bounds.includes_low ? float(level) : level;
  return convert_bounds_to_threshold(bounds, result);
}

/// Returns the centre of the run of empty bins around `level`, all of which give the same mask. Threshold methods
/// report the lower end of that run.
double find_gap_centre(const Histogram& histogram, double level) {
  const double position = std::floor((level - histogram.origin) / histogram.step);
  if (position < 0 || position >= histogram.get_bin_count() - 1) return level;
  auto below = int(position);
  int above = below + 1;
  while (histogram.counts[below] == 0) --below;
  while (histogram.counts[above] == 0) ++above;
  const double centre = std::midpoint(histogram.get_bin_value(below), histogram.get_bin_value(above));
  return histogram.is_integer ? std::floor(centre) : above - below > 1 ? centre : level;
}

}  // namespace

std::optional<Step> make_manual_threshold(const StepResult& result) {
  return result.threshold_bounds.transform(
      [&](const ThresholdBounds& bounds) { return Step(convert_bounds_to_threshold(bounds, result)); });
}

Step make_threshold_at_level(const Step& threshold, const StepResult& result, double level) {
  return move_threshold_bounds(threshold, result, *result.threshold_bounds, level);
}

Step PrimaryParameter::set_clamped_value(Step threshold, double requested_value) const {
  set_clamped_field(threshold, *find_field_by_key(threshold, key), requested_value);
  return threshold;
}

PrimaryParameter get_primary_parameter(const Step& threshold, const GrayImage& gray) {
  const Field field = find_role_field(threshold, Role::primary).value();
  const Param& param = field.param;
  if (param.scale == Scale::intensity_difference) {
    const Histogram& histogram = gray.get_histogram();
    return {param.key, field.value ? *field.value : compute_noise_margin(gray, 5), 0,
            std::max(compute_robust_range_width(histogram) / 2, 4 * histogram.step), compute_intensity_step(histogram)};
  }
  return {param.key, field.value.value_or(param.min), param.min, std::min(param.max, 100.0),
          field.type == Field::Type::integer ? 1 : 0.01};
}

double compute_intensity_step(const Histogram& histogram) {
  return histogram.is_integer ? 1 : round_down_to_power_of_ten(histogram.step);
}

std::optional<Perturbation> choose_perturbation(const Step& threshold, const StepResult& result,
                                                const std::optional<Perturbation>& requested) {
  const Histogram& histogram = result.gray.get_histogram();
  const Family family = get_step_family(threshold);
  if (family != Family::colour &&
      (histogram.get_bin_count() < 2 || (family == Family::global && !result.threshold_bounds)))
    return {};
  const Perturbation default_perturbation = [&]() -> Perturbation {
    if (family == Family::colour) return {std::string(colour_bounds_key), compute_colour_margin(threshold)};
    if (family == Family::global) return {std::string(global_level_key), compute_intensity_margin(histogram)};
    const PrimaryParameter primary_parameter = get_primary_parameter(threshold, result.gray);
    const double margin = round_to_nice_number((primary_parameter.high - primary_parameter.low) / 50);
    const bool is_intensity_difference =
        find_field_by_key(threshold, primary_parameter.key)->param.scale == Scale::intensity_difference;
    return {std::string(primary_parameter.key), is_intensity_difference ? compute_intensity_margin(histogram) : margin};
  }();
  return requested && requested->parameter == default_perturbation.parameter ? *requested : default_perturbation;
}

Step perturb_threshold(const Step& threshold, const StepResult& result, const Perturbation& perturbation,
                       double factor) {
  const double amount = perturbation.margin * factor;
  if (perturbation.parameter == colour_bounds_key) return narrow_colour_range(threshold, amount);
  if (perturbation.parameter == global_level_key) {
    const Histogram& histogram = result.gray.get_histogram();
    ThresholdBounds bounds = *result.threshold_bounds;
    // A two-valued image has only one meaningful mask.
    if (histogram.get_bin_count() == 2) return move_threshold_bounds(threshold, result, bounds, bounds.threshold);
    const bool is_manual = has_absolute_bounds(threshold);
    const auto get_start = [&](double level) { return is_manual ? level : find_gap_centre(histogram, level); };
    if (bounds.low && bounds.high) bounds.high = get_start(*bounds.high) - amount;
    return move_threshold_bounds(threshold, result, bounds, get_start(bounds.threshold) + amount);
  }
  const PrimaryParameter primary_parameter = get_primary_parameter(threshold, result.gray);
  // Round to `unit / 10000` to remove the float-to-double conversion error.
  return primary_parameter.set_clamped_value(
      threshold, round_to_multiple(primary_parameter.value + amount, primary_parameter.unit / 10'000));
}

}  // namespace limen
