#include "app/model/editing/slider_scale.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/core/rounding.hpp"

namespace limen::gui {
namespace {

/// The approximate number of distinct values on a slider track.
constexpr double track_step_count = 200;

/// Returns the subrange of `param` that is relevant for the step's input.
std::pair<double, double> compute_slider_range(const Param& param, const SliderContext& slider_context) {
  const ValueRange values =
      slider_context.value_range.is_empty() ? SliderContext{}.value_range : slider_context.value_range;
  switch (param.scale) {
    case Scale::measure:
    case Scale::intensity: return {values.low + slider_context.value_offset, values.high + slider_context.value_offset};
    case Scale::intensity_difference: return {-values.get_width(), values.get_width()};
    case Scale::x: return {0, slider_context.size.width};
    case Scale::y: return {0, slider_context.size.height};
    case Scale::channel: return {1, slider_context.channel_count};
    default: break;
  }
  // An unbounded parameter is a length or an area, so the image size limits it.
  const double limit = param.scale == Scale::logarithmic
                           ? double(slider_context.size.get_area())
                           : std::max(slider_context.size.width, slider_context.size.height);
  const auto is_unbounded = [](double bound) { return std::abs(bound) >= 1e9; };
  return {is_unbounded(param.min) ? -limit : param.min, is_unbounded(param.max) ? limit : param.max};
}

}  // namespace

SliderScale::SliderScale(const Field& field, const SliderContext& slider_context) {
  const Param& param = field.param;
  const auto [low, high] = compute_slider_range(param, slider_context);
  low_ = std::clamp(low, param.min, param.max);
  high_ = std::clamp(high, low_, param.max);

  const bool is_coordinate = param.scale == Scale::x || param.scale == Scale::y;
  is_integer_ = field.type == Field::Type::integer || is_coordinate ||
                (depends_on_value_range(param.scale) && slider_context.value_range.is_integer);
  if (param.scale == Scale::intensity_difference || param.scale == Scale::measure) curve_ = Curve::square_root;
  if (param.scale == Scale::logarithmic && high_ > low_) {
    curve_ = Curve::logarithmic;
    if (low_ < high_ * 1e-6) log_offset_ = (is_integer_ ? 1 : std::min(1.0, (high_ - low_) / 1000)) - low_;
  }
}

double SliderScale::convert_to_position(double value) const {
  if (high_ <= low_) return 0;
  return (apply_scale(std::clamp(value, low_, high_)) - apply_scale(low_)) / (apply_scale(high_) - apply_scale(low_));
}

double SliderScale::convert_to_value(double position) const {
  if (position <= 0) return low_;
  if (position >= 1) return high_;
  const double scaled_value = std::lerp(apply_scale(low_), apply_scale(high_), position);
  return std::clamp(round_to_step(invert_scale(scaled_value)), low_, high_);
}

double SliderScale::get_step(double value) const {
  const double uniform_step = (high_ - low_) / (curve_ == Curve::linear ? track_step_count : 10 * track_step_count);
  const double step = curve_ == Curve::logarithmic ? (value + log_offset_) / 10 : uniform_step;
  return is_integer_ || step <= 0 ? 1 : round_down_to_power_of_ten(step);
}

double SliderScale::round_to_step(double value) const { return round_to_multiple(value, get_step(value)); }

double SliderScale::add_steps(double value, int step_count) const {
  // A typed value beyond the track does not jump to it.
  return std::clamp(round_to_step(value + step_count * get_step(value)), std::min(low_, value), std::max(high_, value));
}

double SliderScale::apply_scale(double value) const {
  if (curve_ == Curve::logarithmic) return std::log(value + log_offset_);
  return curve_ == Curve::linear ? value : std::copysign(std::sqrt(std::abs(value)), value);
}

double SliderScale::invert_scale(double scaled_value) const {
  if (curve_ == Curve::logarithmic) return std::exp(scaled_value) - log_offset_;
  return curve_ == Curve::linear ? scaled_value : scaled_value * std::abs(scaled_value);
}

}  // namespace limen::gui
