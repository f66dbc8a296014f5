#include "app/tuning/gallery.hpp"

#include <algorithm>
#include <string_view>

#include "gpu/analysis/image_statistics.hpp"
#include "gpu/core/error.hpp"

namespace limen {
namespace {

Foreground infer_selected_foreground(const StepResult& step_result) {
  if (!step_result.mask || step_result.mask.get_pixel_count() == 0) return Foreground::bright;
  const bool is_darker =
      make_histogram(step_result.gray.get_image(), step_result.mask.get_bits()).compute_quantile(0.5) <
      step_result.gray.get_histogram().compute_quantile(0.5);
  return is_darker ? Foreground::dark : Foreground::bright;
}

}  // namespace

std::optional<Foreground> get_stated_foreground(std::span<const Step> steps) {
  const Step* threshold = find_threshold_step(steps);
  if (!threshold || get_step_family(*threshold) == Family::colour) return {};
  return get_step_foreground(*threshold);
}

std::optional<Foreground> resolve_recipe_foreground(std::span<const Step> steps, const StepResult& result) {
  if (const std::optional<Foreground> stated = get_stated_foreground(steps)) return stated;
  const Step* threshold = find_threshold_step(steps);
  if (!threshold || get_step_family(*threshold) == Family::colour || !result.mask) return {};
  if (result.threshold_bounds) return result.threshold_bounds->low ? Foreground::bright : Foreground::dark;
  return estimate_foreground(result.gray, get_default_foreground(*threshold));
}

std::string get_method_title(const Step& filter) {
  const std::optional<Field> method = find_role_field(filter, Role::method);
  if (!method) return std::string(get_step_info(filter).title);
  return format_method_name(method->format_value());
}

std::string format_method_name(std::string_view choice) {
  return choice == "default" ? "ImageJ default" : format_key_label(choice);
}

Steps expand_methods(const Step& step) {
  const std::optional<Field> method = find_role_field(step, Role::method);
  Steps variants(method ? method->param.choices.size() : 1, step);
  for (size_t i = 0; method && i < variants.size(); ++i) set_role_value(variants[i], Role::method, double(i));
  return variants;
}

Gallery list_gallery_methods(Foreground foreground) {
  Gallery gallery;
  for (const Step& step : get_default_steps()) {
    if (get_step_family(step) != Family::global && get_step_family(step) != Family::local) continue;
    const std::optional<Step> threshold = select_step_foreground(step, foreground);
    if (!threshold) continue;
    for (const Step& variant : expand_methods(*threshold)) gallery.push_back({variant, get_method_title(variant)});
  }
  return gallery;
}

Gallery compare_methods(VariationRunner& runner, const std::function<void(const Gallery&, double)>& on_progress) {
  const StepResult& baseline = runner.get_baseline_result();
  const std::optional<Foreground> foreground = get_stated_foreground(runner.get_recipe());
  Gallery gallery = list_gallery_methods(foreground ? *foreground : infer_selected_foreground(baseline));
  const bool stores_masks = gallery.size() * baseline.gray.get_size().get_area() / 8 < runner.get_memory_budget();
  for (size_t i = 0; i < gallery.size(); ++i) {
    try {
      const StepResult step_result = runner.run_with_step(gallery[i].threshold);
      gallery[i].statistics = compute_mask_statistics(step_result);
      if (stores_masks) gallery[i].mask = step_result.mask.get_bits();
    } catch (const StepError& error) {
      gallery[i].error = error.what();
    }
    on_progress(gallery, double(i + 1) / double(gallery.size()));
  }
  return gallery;
}

}  // namespace limen
