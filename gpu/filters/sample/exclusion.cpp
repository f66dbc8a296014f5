#include "gpu/filters/sample/exclusion.hpp"

#include <format>

#include "gpu/filters/sample/padding.hpp"
#include "gpu/filters/sample/surroundings.hpp"
#include "gpu/ops/masked_filters.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

BitMask find_stage_padding(const StepResult& step_result) {
  // Without gray steps the threshold needs this histogram anyway, and it rejects most images at no extra cost.
  if (!step_result.apply_gray_steps && !has_spike(step_result.gray.get_histogram(), step_result.gray.get_size()))
    return {};
  // Compute the histogram concurrently: most images have no padding, and need it next.
  const BitMask padding = find_padding(step_result.unfiltered.get_image(), [&] { step_result.gray.get_histogram(); });
  // A region that follows the padding's outline needs no correction.
  const bool is_covered_by_region =
      padding && step_result.region.included &&
      count_set_pixels(restrict_mask(apply_morphology(padding, {}, Shape::square, 2, MorphOp::erode),
                                     step_result.gray.get_valid_mask())) == 0 &&
      count_set_pixels(padding - step_result.gray.get_valid_mask()) > 0;
  return is_covered_by_region ? BitMask() : padding;
}

/// The result of an exclusion on one gray image. Both members are empty if it removes no valid pixel.
template <Exclusion>
struct ExclusionResult {
  BitMask excluded;
  GrayImage gray;
};

template <Exclusion Kind>
void remove_pixels(StepResult& step_result, BitMask (*find_pixels)(const StepResult&)) {
  const ExclusionResult<Kind> result =
      step_result.gray.get_cached_value<ExclusionResult<Kind>>([&]() -> ExclusionResult<Kind> {
        const BitMask excluded = find_pixels(step_result);
        if (!excluded) return {};
        const GrayImage restricted(step_result.unfiltered.get_image(),
                                   restrict_mask(~excluded, step_result.gray.get_valid_mask()));
        if (restricted.get_valid_pixel_count() == 0 ||
            restricted.get_valid_pixel_count() == step_result.gray.get_valid_pixel_count())
          return {};
        GrayImage prepared = step_result.apply_gray_steps ? step_result.apply_gray_steps(restricted) : restricted;
        restricted.get_backend().synchronize_stream();  // Other threads may read the cached result.
        return {excluded, std::move(prepared)};
      });
  if (!result.excluded) return;
  const double fraction =
      1 - double(result.gray.get_valid_pixel_count()) / double(step_result.gray.get_valid_pixel_count());
  step_result.estimates.push_back({exclusion_names[size_t(Kind)], std::format("{:.1f}% excluded", 100 * fraction)});
  step_result.region.excluded = unite_masks(step_result.region.excluded, result.excluded);
  step_result.gray = result.gray;
  step_result.exclusion = Kind;
}

}  // namespace

void apply_exclusion(StepResult& step_result, Exclusion exclusion) {
  if (exclusion != Exclusion::none) remove_pixels<Exclusion::padding>(step_result, find_stage_padding);
  if (exclusion != Exclusion::surroundings || step_result.region.included) return;
  remove_pixels<Exclusion::surroundings>(
      step_result, [](const StepResult& restricted) { return find_surroundings(restricted.gray); });
}

}  // namespace limen
