#pragma once

#include "gpu/filters/family.hpp"

namespace limen {

/// A mask of the one-pixel border of an image with the size of `size_reference`.
BitMask make_border_mask(const BitMask& size_reference);

struct InvertMask : FilterBase<InvertMask, Family::mask> {
  static constexpr StepInfo info{
      "invert-mask", "Invert mask", "Swaps foreground and background",
      "Selects the valid pixels that were not selected. The result has no labels and no parents."};

  void apply_step(StepResult& step_result) const;
};

struct FillHoles : MaskFilter<FillHoles> {
  static constexpr StepInfo info{"fill-holes", "Fill holes", "Fills the background that objects enclose",
                                 "A hole is a part of the background that does not reach the image's border. It is "
                                 "4-connected if objects are 8-connected, and the other way round. A hole that borders "
                                 "several labelled objects stays open.",
                                 "binary_fill_holes, imfill"};

  std::optional<Quantity> max_area;
  std::optional<float> max_ratio;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.max_area,
          Param{"max_area", 1, 1e7, "The largest hole to fill, in pixels or as in 30um2", Scale::logarithmic, "all"}
              .copy_with_role(Role::upper_bound));
    field(self.max_ratio,
          Param{"max_ratio", 0.01, 100, "The largest hole to fill, in typical objects (see remove-debris)",
                Scale::logarithmic, "all"}
              .copy_with_role(Role::upper_bound));
  }

  BitMask apply_filter(const StepResult& step_result) const;
};

struct RemoveSmall : MaskFilter<RemoveSmall> {
  static constexpr StepInfo info{"remove-small",
                                 "Remove small objects",
                                 "Drops specks and leaves the rest untouched",
                                 "Keeps the objects of at least min_area.",
                                 "despeckle, area opening, bwareaopen",
                                 Rejection::outside_bounds};

  Quantity min_area{20};

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.min_area,
          Param{"min_area", 1, 1e7, "The smallest object to keep, in pixels or as in 30um2", Scale::logarithmic}
              .copy_with_role(Role::lower_bound));
  }

  BitMask apply_filter(const StepResult& step_result) const;
};

struct ClearBorder : MaskFilter<ClearBorder> {
  static constexpr StepInfo info{
      "clear-border",
      "Clear border",
      "Drops objects that the edge cuts off",
      "Drops the objects that touch the image's border, a margin of invalid pixels, or the edge of the region.",
      "exclude on edges, kill borders",
      Rejection::by_rule};

  BitMask apply_filter(const StepResult& step_result) const;
};

}  // namespace limen
