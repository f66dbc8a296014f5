#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/tuning/variation_runner.hpp"

namespace limen {

/// The recipe's result with one method as its threshold.
struct MethodResult {
  Step threshold;
  std::string title;
  /// Empty if the method has not run yet or has failed.
  std::optional<MaskStatistics> statistics = {};
  /// A null mask if storing one per method would take too much of the backend's memory from the preview.
  BitMask mask = {};
  std::string error = {};
};

using Gallery = std::vector<MethodResult>;

/// Returns the foreground that the parameters of the recipe's threshold specify, if any.
std::optional<Foreground> get_stated_foreground(std::span<const Step> steps);

/// Like get_stated_foreground(), but resolves `auto` from `result`, the recipe's last step result.
std::optional<Foreground> resolve_recipe_foreground(std::span<const Step> steps, const StepResult& result);

/// Returns the step's title, or the method name for an automatic threshold.
std::string get_method_title(const Step& filter);

/// The title of one choice of a parameter with Role::method.
std::string format_method_name(std::string_view choice);
/// `step` once for each choice of its method; `step` alone if it has no such parameter.
Steps expand_methods(const Step& step);

/// Returns an unevaluated entry for every global and local method that needs no manual parameter.
Gallery list_gallery_methods(Foreground foreground);

/// Runs every method with the recipe's foreground. Calls `on_progress` after each with the partial gallery and the
/// completed fraction.
Gallery compare_methods(VariationRunner& runner,
                        const std::function<void(const Gallery&, double fraction_done)>& on_progress);

}  // namespace limen
