#pragma once

#include "gpu/filters/family.hpp"
#include "gpu/ops/masked_filters.hpp"

namespace limen {

/// The foreground after each of `directions` in turn. If the first erodes, labelled neighbours count as background.
BitMask apply_morphology_sequence(const StepResult& step_result, Shape shape, int radius,
                                  std::span<const MorphOp> directions);

inline constexpr std::array<std::string_view, 2> shape_names{"disk", "square"};

/// A sequence of dilations and erosions with one footprint.
template <class Derived, MorphOp... Directions>
struct Morphology : MaskFilter<Derived> {
  int radius = 2;
  Shape shape = Shape::disk;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.radius, Param{"radius", 0, 1000, "The footprint's reach, in pixels", Scale::logarithmic});
    field(self.shape, Param::make_choice("shape", shape_names, "A disk holds the pixels within the radius"));
  }

  BitMask apply_filter(const StepResult& step_result) const {
    return apply_morphology_sequence(step_result, shape, radius, std::array{Directions...});
  }
};

struct Erode : Morphology<Erode, MorphOp::erode> {
  static constexpr StepInfo info{
      "erode", "Erode", "Shrinks objects",
      "Keeps a pixel if the footprint around it holds no background and no other labelled object.",
      "erosion, minimum, contract"};
};

struct Dilate : Morphology<Dilate, MorphOp::dilate> {
  static constexpr StepInfo info{
      "dilate", "Dilate", "Grows objects",
      "Sets a pixel if the footprint around it holds any foreground. Among labelled objects it joins the nearest.",
      "dilation, maximum, expand"};
};

struct Close : Morphology<Close, MorphOp::dilate, MorphOp::erode> {
  static constexpr StepInfo info{"close", "Close", "Closes gaps and narrow cracks", "Dilates, then erodes.",
                                 "closing, bridge gaps"};
};

struct Open : Morphology<Open, MorphOp::erode, MorphOp::dilate> {
  static constexpr StepInfo info{"open", "Open", "Removes specks and thin bridges", "Erodes, then dilates.",
                                 "opening, smooth mask"};
};

}  // namespace limen
