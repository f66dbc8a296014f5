#pragma once

#include "app/model/editing/measure_histogram.hpp"
#include "gpu/recipe/fields.hpp"

namespace limen::gui {

/// The properties of a step's input that determine its slider ranges.
struct SliderContext {
  /// The range of the pixel values or, for a step on objects, of its measure.
  ValueRange value_range{0, 255};
  Size size{1, 1};
  int channel_count = 1;
  bool is_stack = false;
  /// Null unless the step has limits on a measure.
  std::shared_ptr<const MeasureHistogram> measure_histogram = {};
  /// See StepResult::value_offset.
  double value_offset = 0;
  /// Whether the step automatically excluded pixels from the region.
  bool has_exclusion = false;
};

/// Whether the range of a slider with this `scale` depends on SliderContext::value_range.
constexpr bool depends_on_value_range(Scale scale) {
  return scale == Scale::intensity || scale == Scale::intensity_difference || scale == Scale::measure;
}

/// Maps between a parameter's values and slider positions from 0 to 1.
class SliderScale {
 public:
  SliderScale(const Field& field, const SliderContext& slider_context);

  double convert_to_position(double value) const;
  double convert_to_value(double position) const;
  /// Rounds `value` to a multiple of a power of ten that matches the slider's resolution.
  double round_to_step(double value) const;
  /// Moves `value` by a number of those multiples, within the track.
  double add_steps(double value, int step_count) const;
  /// The position at which the track's fill starts: that of the value 0 if the range spans it, and otherwise 0.
  double get_fill_origin() const { return low_ < 0 && high_ > 0 ? convert_to_position(0) : 0; }

 private:
  enum class Curve {
    linear,
    logarithmic,
    /// For differences and sizes, which need the finest resolution near 0.
    square_root,
  };

  double get_step(double value) const;
  /// Transforms `value` to a space that is linear in the slider position. invert_scale() is the inverse.
  double apply_scale(double value) const;
  double invert_scale(double scaled_value) const;

  double low_;
  double high_;
  bool is_integer_;
  Curve curve_ = Curve::linear;
  /// Added before taking logarithms, so that a range may start at zero.
  double log_offset_ = 0;
};

}  // namespace limen::gui
