#pragma once

#include <optional>
#include <string_view>

#include "app/model/preview/preview.hpp"

// A global threshold as one number in file units, whichever parameters define it. `preview` may be older than
// `threshold`.
namespace limen::gui {

/// Whether `step` is a threshold that one level describes.
bool has_level(const Step& step);
bool is_manual_threshold(const Step& step);
/// The bound that is the level of a manual threshold: the upper one if it alone is set.
std::string_view get_level_key(const Step& manual_threshold);

struct ThresholdLevel {
  /// Unset if the method found none, or if a manual threshold has no bound.
  std::optional<double> value;
  /// Without the offset. Unset for a manual threshold.
  std::optional<double> method_level;
};

/// `level_key` applies to a manual threshold.
ThresholdLevel get_threshold_level(const Step& threshold, std::string_view level_key, const Preview& preview);
/// Moves the level. A method with an offset keeps its method; any other becomes manual.
void drag_threshold_level(Step& threshold, std::string_view level_key, double level, const Preview& preview);
/// Makes `threshold` a manual one with exactly this level. Throws RecipeError, and then changes nothing.
void type_threshold_level(Step& threshold, std::string_view text, const Preview& preview);

/// A manual threshold that selects what `threshold` selects.
Step convert_to_manual(const Step& threshold, const Preview& preview);
/// `method`, set to select the same side as `manual_threshold`.
Step convert_to_method(const Step& manual_threshold, const Step& method);
/// Selects the complement. `is_integer` describes the threshold's input.
void swap_manual_side(Step& manual_threshold, bool is_integer);

}  // namespace limen::gui
