#pragma once

#include <limits>
#include <span>
#include <string_view>

namespace limen {

/// How a slider maps its position to a parameter's range.
enum class Scale {
  linear,
  logarithmic,
  /// A pixel value: the slider spans the image's value range.
  intensity,
  /// A difference of pixel values: the slider spans the width of the image's value range, and extends below zero if
  /// `min` is negative.
  intensity_difference,
  /// Pixel coordinates: the slider spans the image's width or height.
  x,
  y,
  /// A channel's number: the slider spans the image's channels.
  channel,
  /// A bound on the measure given by the step's `measure` and `channel`: the slider spans the objects' values.
  measure,
  /// A bound on the table column that the nearest earlier parameter with Role::column names.
  column,
};

/// What a parameter means, so that the application needs neither its key nor its filter's type.
enum class Role {
  none,
  /// Does most to raise or lower a local threshold's level. The sweep, the sensitivity and fitting vary it.
  primary,
  /// Is added to the level that a global method finds.
  level_offset,
  /// An upper bound directly follows its lower bound in describe_parameters(), if there is one.
  lower_bound,
  upper_bound,
  /// A choice whose values are separate methods in the gallery and in search.
  method,
  foreground,
  scope,
  exclusion,
  /// The measure of objects that the bounds apply to.
  measure,
  /// The geometry of a region.
  left,
  top,
  width,
  height,
  vertices,
  region_mode,
  /// The name of an earlier layer, whose result is an input of the step.
  layer,
  /// The path of a label image, which is an input of the step; see ImageSource::open_label_image().
  label_file,
  /// What the user calls the region, column or class that the step defines.
  name,
  /// The name of a column of the layer's table.
  column,
  /// An expression over the columns of the layer's table.
  formula,
  /// A list of manual corrections, which belong to one image.
  corrections,
  /// Text such as "150,100,60", from 0 to 255 at any bit depth. The pipette sets it.
  colour,
  /// The pixel value that 255 in the step's colours stands for.
  white,
};

/// The unset value of a parameter that the step then derives from the image.
inline constexpr std::string_view automatic_keyword = "auto";

inline constexpr double unbounded = std::numeric_limits<float>::max();

/// The single definition of a parameter. Sliders, text, JSON, help, validation and cache keys derive from it.
struct Param {
  std::string_view key;
  double min = 0;
  double max = 0;
  std::string_view help;
  Scale scale = Scale::linear;
  /// For a std::optional parameter: the keyword that represents std::nullopt.
  std::string_view unset_keyword = automatic_keyword;
  /// For an enum: the name of each enumerator, in order.
  std::span<const std::string_view> choices = {};
  Role role = Role::none;
  /// Whether the integer after `max` is `min`, so that a lower bound may exceed its upper bound.
  bool is_cyclic = false;
  /// For a Quantity that bounds no measure: whether it is a length, and not an area.
  bool is_length = false;

  constexpr Param copy_with_role(Role assigned_role) const {
    Param copy = *this;
    copy.role = assigned_role;
    return copy;
  }

  constexpr Param make_cyclic() const {
    Param copy = *this;
    copy.is_cyclic = true;
    return copy;
  }

  constexpr Param make_length() const {
    Param copy = *this;
    copy.is_length = true;
    return copy;
  }

  static constexpr Param make_choice(std::string_view key, std::span<const std::string_view> names,
                                     std::string_view help) {
    return {.key = key, .max = double(names.size() - 1), .help = help, .choices = names};
  }
};

/// Whether a step removes entire objects, and how its bounds select them.
enum class Rejection { none, by_rule, outside_bounds, within_bounds };

/// The metadata of a step type.
struct StepInfo {
  /// The name in recipes and on the command line.
  std::string_view id;
  std::string_view title;
  std::string_view summary;
  /// The exact definition, for the reference page.
  std::string_view formula;
  /// What other programs call it, separated by commas.
  std::string_view aliases = {};
  Rejection rejection = Rejection::none;
};

}  // namespace limen
