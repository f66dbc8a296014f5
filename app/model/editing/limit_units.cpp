#include "app/model/editing/limit_units.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "app/model/editing/measure_histogram.hpp"
#include "gpu/core/error.hpp"
#include "gpu/recipe/step_order.hpp"

namespace limen::gui {
namespace {

/// Returns the unit that the UI assumes for unitless limits.
Unit get_limit_unit(const MeasureLimits& limits, const PixelSize& pixel) {
  return limits.is_in_pixels ? Unit{} : get_unit(limits.measure, pixel);
}

/// The fields of a step's limits that have a value.
std::vector<Field> get_bounds(const Step& step) {
  std::vector<Field> fields = get_step_fields(step);
  std::erase_if(fields, [](const Field& field) { return !field.unit || !field.value; });
  return fields;
}

}  // namespace

LimitEditor::LimitEditor(const Step& step, const ImageScale& scale)
    : pixel_size_(scale.pixel), edited_step_(step), original_step_(step) {
  const std::optional<MeasureLimits> limits = get_measure_limits(step);
  if (!limits) return;
  const int dimension = get_dimension(limits->measure);
  if (limits->measure == Measure::orientation) unit_label_ = "deg";
  if (dimension == 0) return;
  try {
    for (const Field& bound : get_bounds(step)) {
      const Quantity quantity{*bound.value, *bound.unit};
      const double value = limits->is_in_pixels ? std::ceil(convert_to_pixels(quantity, scale, {}))
                                                : convert_quantity(quantity, limits->measure, scale, {});
      set_parameter_quantity(edited_step_, bound.param.key, {std::clamp(value, bound.param.min, bound.param.max)});
    }
    original_step_ = edited_step_;
    unit_label_ = limits->is_in_pixels ? "px" : scale.pixel.unit + (dimension == 2 ? "²" : "");
  } catch (const StepError&) {
    edited_step_ = step;  // The preview reports the same error on the step's card.
  }
}

void LimitEditor::commit_changes(Step& step) const {
  if (edited_step_ == original_step_) return;
  Step changed = edited_step_;
  if (const std::optional<MeasureLimits> limits = get_measure_limits(changed)) {
    for (const Field& bound : get_bounds(changed)) {
      if (bound.unit == Unit{})
        set_parameter_quantity(changed, bound.param.key, {*bound.value, get_limit_unit(*limits, pixel_size_)});
    }
  }
  step = changed;
}

void pin_limit_units(Step& step, const ImageScale& scale) {
  const std::optional<MeasureLimits> limits = get_measure_limits(step);
  if (!limits || limits->is_in_pixels) return;
  for (const Field& bound : get_bounds(step)) {
    if (bound.unit == Unit{} || bound.unit == Unit{Unit::native}) {
      const PixelSize& pixel = bound.unit == Unit{} ? scale.pixel : scale.native;
      set_parameter_quantity(step, bound.param.key, {*bound.value, get_unit(limits->measure, pixel)});
    }
  }
}

}  // namespace limen::gui
