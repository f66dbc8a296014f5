#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "gpu/recipe/step.hpp"

namespace limen::gui {

/// The parameters that bound one value of the objects.
struct LimitKeys {
  std::string_view low_key;
  /// Empty if there is no upper limit.
  std::string_view high_key;
  bool keeps_in_range = true;
};

/// Of a step that filters objects by one measure.
struct MeasureLimits : LimitKeys {
  Measure measure;
  /// 1-based; empty for the thresholded channel.
  std::optional<int> channel;
  /// Whether the measure is in pixels, whatever the calibration.
  bool is_in_pixels = false;
};

/// Empty if `step` does not filter objects by a measure.
std::optional<MeasureLimits> get_measure_limits(const Step& step);

/// The histogram of one measure over a set of objects. Its axis runs from 0 to 1, and is logarithmic if the values are
/// positive and span more than a factor of 30.
struct MeasureHistogram {
  static constexpr int bin_count = 48;

  ValueRange range;
  std::array<uint32_t, bin_count> counts{};

  explicit MeasureHistogram(std::span<const double> values);

  double convert_to_position(double value) const;
  double convert_to_value(double position) const;
  /// Like convert_to_value(), but rounded to at most three digits.
  double convert_to_rounded_value(double position) const;
  /// At most about `count` round values within the range.
  std::vector<double> choose_tick_values(int count) const;

 private:
  bool is_logarithmic() const { return range.low > 0 && range.high > 30 * range.low; }
};

/// Computes the histogram of `limits.measure` over the objects of `input`.
MeasureHistogram compute_measure_histogram(const MeasureLimits& limits, const StepResult& input);

}  // namespace limen::gui
