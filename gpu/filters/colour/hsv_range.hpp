#pragma once

#include "gpu/filters/colour/colour_range.hpp"
#include "gpu/filters/colour/hue.hpp"
#include "gpu/kernels/pixel/colour.hpp"

namespace limen {

struct HsvRange : ColourRange<HsvRange> {
  static constexpr StepInfo info{
      "hsv", "HSV range", "Selects by hue, whatever the lighting",
      "Hue runs from 0 to 179 in steps of 2 degrees and saturation from 0 to 255, rounded for 8 bits exactly as in "
      "OpenCV. Value is the highest channel, in the file's own units. All bounds are inclusive, and hue_low above "
      "hue_high wraps around through red. White is 255 for 8 bits and 1 for floats up to 2; otherwise the lowest "
      "2^n - 1 that holds every value.",
      "color threshold, color range, HSB, chroma key, inRange"};

  ClosedInterval<int> hue{0, 179};
  ClosedInterval<int> saturation{0, 255};
  ChannelBounds value;
  float min_value_fraction = 0;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.hue.low, Param{"hue_low", 0, 179, "Where the hues start: red 0, green 60, blue 120"}
                            .copy_with_role(Role::lower_bound)
                            .make_cyclic());
    field(self.hue.high,
          Param{"hue_high", 0, 179, "Where the hues end"}.copy_with_role(Role::upper_bound).make_cyclic());
    field(self.saturation.low,
          Param{"saturation_low", 0, 255, "The palest colour; 0 is gray"}.copy_with_role(Role::lower_bound));
    field(self.saturation.high,
          Param{"saturation_high", 0, 255, "The purest colour"}.copy_with_role(Role::upper_bound));
    field(self.value.low,
          ChannelBounds::make_param("value_low", "The darkest colour").copy_with_role(Role::lower_bound));
    field(self.value.high,
          ChannelBounds::make_param("value_high", "The brightest colour").copy_with_role(Role::upper_bound));
    field(self.min_value_fraction,
          Param{"darkest", 0, 1, "Like value_low, but as a fraction of white, so at any bit depth"});
  }

  void check_parameters() const {
    check_bounds(info.id, "saturation_low", saturation.low, "saturation_high", saturation.high);
    check_bounds(info.id, "value_low", value.low, "value_high", value.high);
  }

  void adapt_to_image(const MultiChannelImage& source_image) {
    value.fill_missing_bounds();
    if (min_value_fraction > 0) value.low = std::max(*value.low, min_value_fraction * estimate_white(source_image));
  }

  LIMEN_HOST_DEVICE bool operator()(auto r, auto g, auto b) const {
    const Hsv colour = convert_to_hsv(r, g, b);
    // Both comparisons must hold, or only one if the range wraps around (hue.low > hue.high).
    const bool is_hue_in_range = (colour.hue >= hue.low) + (colour.hue <= hue.high) + (hue.low > hue.high) >= 2;
    return is_hue_in_range & saturation(colour.saturation) & value.contains_value(colour.value);
  }
};

}  // namespace limen
