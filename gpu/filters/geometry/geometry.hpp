#pragma once

#include "gpu/filters/family.hpp"

namespace limen {

/// Replaces every channel of `step_result.source`, and the selected channel, by its warped copy.
void apply_warp(StepResult& step_result, const Warp& warp);

/// CRTP hook: `Warp get_warp(Size image_size, double pixel_aspect) const`, which may throw StepError.
template <class Derived>
struct GeometryFilter : FilterBase<Derived, Family::geometry> {
  void apply_step(StepResult& step_result) const {
    apply_warp(step_result, this->get_derived().get_warp(step_result.gray.get_size(),
                                                         get_pixel_aspect(step_result.native_pixel_size)));
  }
};

enum class Interpolation { linear, nearest };
inline constexpr std::array<std::string_view, 2> interpolation_names{"linear", "nearest"};

struct Rotate : GeometryFilter<Rotate> {
  static constexpr StepInfo info{
      "rotate", "Rotate", "Turns the image clockwise",
      "A multiple of 90 degrees moves the pixels unchanged. Any other angle turns the image in real space about its "
      "centre and enlarges it to fit; the new corners are invalid.",
      "deskew, straighten, turn, warpAffine"};

  float angle = 90;
  Interpolation interpolation = Interpolation::linear;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.angle, Param{"angle", -360, 360, "Clockwise, in degrees"});
    field(self.interpolation,
          Param::make_choice("interpolation", interpolation_names, "Linear is smoother; nearest makes no new value"));
  }

  Warp get_warp(Size image_size, double pixel_aspect) const;
};

enum class FlipDirection { horizontal, vertical };
inline constexpr std::array<std::string_view, 2> flip_direction_names{"horizontal", "vertical"};

struct Flip : GeometryFilter<Flip> {
  static constexpr StepInfo info{"flip", "Flip", "Mirrors the image",
                                 "Horizontal swaps left and right; vertical swaps top and bottom.", "mirror, reflect"};

  FlipDirection direction = FlipDirection::horizontal;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.direction, Param::make_choice("direction", flip_direction_names, "The direction that is reversed"));
  }

  Warp get_warp(Size image_size, double pixel_aspect) const;
};

struct Crop : GeometryFilter<Crop> {
  static constexpr StepInfo info{"crop", "Crop", "Cuts the image down to a rectangle",
                                 "Keeps the part of the rectangle that lies in the image. Positions in later steps and "
                                 "in tables count from its corner.",
                                 "trim, cut"};

  int x = 0;
  int y = 0;
  std::optional<int> width;
  std::optional<int> height;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.x, Param{"x", 0, max_side, "The left edge, in pixels", Scale::x}.copy_with_role(Role::left));
    field(self.y, Param{"y", 0, max_side, "The top edge, in pixels", Scale::y}.copy_with_role(Role::top));
    field(self.width,
          Param{"width", 1, max_side, "In pixels; auto reaches the image's right edge", Scale::x}.copy_with_role(
              Role::width));
    field(self.height,
          Param{"height", 1, max_side, "In pixels; auto reaches the image's bottom edge", Scale::y}.copy_with_role(
              Role::height));
  }

  Warp get_warp(Size image_size, double pixel_aspect) const;
  void apply_step(StepResult& step_result) const;
};

}  // namespace limen
