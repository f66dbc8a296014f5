#include "gpu/filters/family.hpp"

#include <format>

#include "gpu/core/error.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {

void check_bounds(std::string_view step, std::string_view low_key, std::optional<double> low, std::string_view high_key,
                  std::optional<double> high) {
  if (low && high && *low > *high) {
    throw RecipeError(std::format("{}: {}={} is above {}={}; swap them", step, low_key, format_parameter(*low),
                                  high_key, format_parameter(*high)));
  }
}

void apply_gray_filter(StepResult& step_result, std::function<AnyImage(const GrayImage&)> filter, int offset_factor) {
  step_result.gray = GrayImage(filter(step_result.gray), step_result.gray.get_valid_mask());
  step_result.value_offset *= offset_factor;
  step_result.get_stack_histogram = nullptr;
  step_result.apply_gray_steps = [previous_steps = std::move(step_result.apply_gray_steps),
                                  filter = std::move(filter)](const GrayImage& input) {
    return GrayImage(filter(previous_steps ? previous_steps(input) : input), input.get_valid_mask());
  };
}

void record_foreground(StepResult& step_result, Foreground foreground) {
  step_result.resolved_values.push_back({foreground_param.key, double(foreground)});
  step_result.estimates.push_back({foreground_param.key, std::string(foreground_names[size_t(foreground)])});
}

void set_mask(StepResult& step_result, const BitMask& selected) {
  if (step_result.gray.get_valid_pixel_count() == 0) return set_empty_mask(step_result);
  step_result.mask = Mask(restrict_mask(selected, step_result.gray.get_valid_mask()));
}

void set_empty_mask(StepResult& step_result) {
  step_result.mask = Mask(BitMask::make_zeros(step_result.gray.get_backend(), step_result.gray.get_size()));
  step_result.note =
      step_result.unfiltered.get_valid_pixel_count() == 0 ? "Nothing is selected: the image has no valid pixel."
      : step_result.gray.get_valid_pixel_count() == 0     ? "Nothing is selected: the region holds no valid pixel."
      : step_result.unfiltered.get_value_range().get_width() > 0
          ? "Nothing is selected: after the earlier steps every pixel has the same value."
          : "Nothing is selected: every pixel has the same value.";
}

void replace_mask(StepResult& step_result, Mask mask) {
  if (!step_result.note.empty() && step_result.mask.get_pixel_count() == 0 && mask.get_pixel_count() > 0)
    step_result.note.clear();
  step_result.mask = std::move(mask);
}

void set_note_if_empty(StepResult& step_result, std::string_view reason) {
  if (step_result.note.empty() && step_result.mask.get_pixel_count() == 0)
    step_result.note = std::format("Nothing is selected: {}.", reason);
}

}  // namespace limen
