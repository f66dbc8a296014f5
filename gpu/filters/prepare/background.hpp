#pragma once

#include "gpu/filters/family.hpp"
#include "gpu/ops/window_ops.hpp"

namespace limen {

/// The minimum or maximum valid value in each pixel's window.
AnyImage compute_window_extremum(const AnyImage& image, const BitMask& valid, int radius, Extremum extremum);
/// Removes the objects smaller than the window: a grayscale opening, or a closing if `polarity` is dark.
AnyImage estimate_morphological_background(const GrayImage& gray, int radius, Foreground polarity);

template <class Derived>
struct BackgroundFilter : GrayFilter<Derived> {
  int radius = 50;
  Foreground foreground = Foreground::bright;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.radius,
          Param{"radius", 1, max_window_radius, "At least the largest object's radius, in pixels", Scale::logarithmic});
    field(self.foreground, polarity_param);
  }
};

struct TopHat : BackgroundFilter<TopHat> {
  static constexpr StepInfo info{"top-hat", "Top-hat", "Keeps what is smaller than a window, as bright on black",
                                 "value - opening for bright objects, closing - value for dark ones, with a square.",
                                 "tophat, black hat, bottom hat"};

  AnyImage apply_filter(const GrayImage& gray) const;
};

struct SubtractBackground : BackgroundFilter<SubtractBackground> {
  static constexpr StepInfo info{
      "subtract-background", "Subtract background", "Removes uneven glow; the background ends up near 0",
      "value - background, as float. The background is the opening (the closing, for dark objects), averaged over the "
      "same square and rounded to the pixel type.",
      "rolling ball, sliding paraboloid"};

  AnyImage apply_filter(const GrayImage& gray) const;
};

struct DivideBackground : BackgroundFilter<DivideBackground> {
  static constexpr StepInfo info{
      "divide-background", "Divide by background", "Removes uneven light; the background ends up near 1",
      "value / background, as float. The background is that of subtract-background, unrounded, and no less than 1 "
      "(for fractional data, one bin of the histogram).",
      "flat field, shading correction, illumination correction"};

  AnyImage apply_filter(const GrayImage& gray) const;
};

}  // namespace limen
