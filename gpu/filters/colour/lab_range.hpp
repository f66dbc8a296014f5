#pragma once

#include "gpu/filters/colour/colour_range.hpp"
#include "gpu/kernels/pixel/colour.hpp"

namespace limen {

struct LabRange : ColourRange<LabRange> {
  static constexpr StepInfo info{"lab", "Lab range", "Selects colours that look alike",
                                 "CIELAB of sRGB under D65, to two decimals, lies within the inclusive bounds.",
                                 "color threshold, color range"};

  ClosedInterval<float> lightness{0, 100};
  ClosedInterval<float> a{-128, 128};
  ClosedInterval<float> b{-128, 128};
  std::optional<float> white;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.lightness.low, Param{"l_low", 0, 100, "The darkest colour"}.copy_with_role(Role::lower_bound));
    field(self.lightness.high, Param{"l_high", 0, 100, "The lightest colour"}.copy_with_role(Role::upper_bound));
    field(self.a.low, Param{"a_low", -128, 128, "From green (negative) to red"}.copy_with_role(Role::lower_bound));
    field(self.a.high, Param{"a_high", -128, 128, "From green (negative) to red"}.copy_with_role(Role::upper_bound));
    field(self.b.low, Param{"b_low", -128, 128, "From blue (negative) to yellow"}.copy_with_role(Role::lower_bound));
    field(self.b.high, Param{"b_high", -128, 128, "From blue (negative) to yellow"}.copy_with_role(Role::upper_bound));
    field(self.white, Param{"white", 1e-30, unbounded, "A channel's full value; auto is 255, 65535, or 1 for floats",
                            Scale::intensity});
  }

  void check_parameters() const {
    check_bounds(info.id, "l_low", lightness.low, "l_high", lightness.high);
    check_bounds(info.id, "a_low", a.low, "a_high", a.high);
    check_bounds(info.id, "b_low", b.low, "b_high", b.high);
  }

  void adapt_to_image(const MultiChannelImage& source_image) {
    const AnyImage& red = source_image.channels[0];
    if (!white) white = red.is_float() ? 1 : std::holds_alternative<Image<uint8_t>>(red) ? 255 : 65535;
  }

  LIMEN_HOST_DEVICE bool operator()(auto red, auto green, auto blue) const {
    const float scale = 1 / *white;
    const Lab colour = convert_to_lab(red * scale, green * scale, blue * scale);
    return lightness(colour.lightness) & a(colour.a) & b(colour.b);
  }
};

}  // namespace limen
