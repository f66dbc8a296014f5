#pragma once

#include "gpu/filters/family.hpp"
#include "gpu/ops/pixel_ops.hpp"

namespace limen {

enum class RegionMode { include, exclude };

inline constexpr std::array<std::string_view, 2> region_mode_names{"include", "exclude"};
inline constexpr Param region_mode_param =
    Param::make_choice("mode", region_mode_names, "Included shapes add up; excluded ones are then taken away")
        .copy_with_role(Role::region_mode);
inline constexpr Param region_name_param{
    .key = "name",
    .help = "Gives an included shape its own row in the summary; shapes with one name are one region",
    .role = Role::name};

void add_to_region(StepResult& step_result, const Outline& outline, RegionMode mode, const std::string& name);

/// CRTP hook: `Outline get_outline(Size image_size) const`.
template <class Derived>
struct RegionFilter : FilterBase<Derived, Family::region> {
  RegionMode mode = RegionMode::include;
  std::string name = {};

  void apply_step(StepResult& step_result) const {
    add_to_region(step_result, this->get_derived().get_outline(step_result.gray.get_size()), mode, name);
  }
};

template <class Derived>
struct BoxRegion : RegionFilter<Derived> {
  float x = 0;
  float y = 0;
  std::optional<float> width;
  std::optional<float> height;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.x, Param{"x", -max_side, max_side, "The left edge, in pixels", Scale::x}.copy_with_role(Role::left));
    field(self.y, Param{"y", -max_side, max_side, "The top edge, in pixels", Scale::y}.copy_with_role(Role::top));
    field(self.width,
          Param{"width", 0, 2 * max_side, "In pixels; auto reaches the image's right edge", Scale::x}.copy_with_role(
              Role::width));
    field(self.height,
          Param{"height", 0, 2 * max_side, "In pixels; auto reaches the image's bottom edge", Scale::y}.copy_with_role(
              Role::height));
    field(self.mode, region_mode_param);
    field(self.name, region_name_param);
  }

  void apply_step(StepResult& step_result) const {
    RegionFilter<Derived>::apply_step(step_result);
    Derived resolved = this->get_derived();
    resolved.width = get_box(step_result.gray.get_size()).width;
    resolved.height = get_box(step_result.gray.get_size()).height;
    record_resolved_values(step_result, resolved);
  }

  Box get_box(Size image_size) const {
    return {x, y, max_value(width.value_or(image_size.width - x), 0),
            max_value(height.value_or(image_size.height - y), 0)};
  }
};

struct Rectangle : BoxRegion<Rectangle> {
  static constexpr StepInfo info{"rectangle", "Rectangle", "Includes or excludes a rectangle",
                                 "Holds the pixels whose centres lie inside.", "ROI, selection, marquee"};

  Outline get_outline(Size image_size) const { return get_box(image_size); }
};

struct Ellipse : BoxRegion<Ellipse> {
  static constexpr StepInfo info{"ellipse", "Ellipse", "Includes or excludes an ellipse, such as a round field of view",
                                 "Holds the pixels whose centres lie inside the ellipse that fits the box.",
                                 "ROI, selection, oval, circle"};

  Outline get_outline(Size image_size) const { return InscribedEllipse{get_box(image_size)}; }
};

struct Polygon : RegionFilter<Polygon> {
  static constexpr StepInfo info{"polygon", "Polygon", "Includes or excludes any outline",
                                 "Holds the pixels whose centres lie inside, by the even-odd rule, so a ring within "
                                 "another is a hole.",
                                 "ROI, selection, lasso"};

  Vertices points;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.points, Param{"points", -max_side, 2 * max_side, "The corners, in pixels; a slash starts another ring"}
                           .copy_with_role(Role::vertices));
    field(self.mode, region_mode_param);
    field(self.name, region_name_param);
  }

  void check_parameters() const;
  Outline get_outline(Size /*image*/) const { return points; }
};

}  // namespace limen
