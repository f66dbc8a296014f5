#include "gpu/filters/sample/outliers.hpp"

#include "gpu/analysis/histogram_shape.hpp"
#include "gpu/analysis/measurements.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

/// Returns a null mask if there are no outliers.
BitMask select_inliers(const GrayImage& gray, const std::function<double()>& get_noise) {
  const std::optional<Histogram> inliers = remove_outliers(gray.get_histogram(), get_noise);
  if (!inliers) return {};
  const double margin = inliers->step / 2;
  return restrict_mask(
      gray.get_backend().get_pixel_ops().select_pixels_in_range(
          gray.get_image(), float(inliers->get_min_value() - margin), float(inliers->get_max_value() + margin)),
      gray.get_valid_mask());
}

/// The result of `compute_inliers`, cached in `gray` under `Key`; `gray` itself if that result is empty.
template <class Key>
GrayImage get_cached_inliers(const GrayImage& gray, auto&& compute_inliers) {
  const auto& [key, cached_inliers] = gray.get_cached_value<std::pair<Key, GrayImage>>([&] {
    std::pair<Key, GrayImage> entry{{}, compute_inliers()};
    // Other threads may read the cached result.
    if (entry.second.get_valid_mask()) gray.get_backend().synchronize_stream();
    return entry;
  });
  return cached_inliers.get_valid_mask() ? cached_inliers : gray;
}

struct LevelSourceKey {};
struct DefectFreeKey {};

}  // namespace

GrayImage get_level_source(const StepResult& step_result, Exclusion exclusion) {
  if (exclusion == Exclusion::none || !step_result.apply_gray_steps) return step_result.gray;
  return get_cached_inliers<LevelSourceKey>(step_result.gray, [&]() -> GrayImage {
    if (!has_dominant_tails(step_result.gray.get_histogram())) return {};
    const GrayImage original(step_result.unfiltered.get_image(), step_result.gray.get_valid_mask());
    const BitMask inliers = select_inliers(original, [&] { return original.get_noise_deviation(); });
    return inliers ? step_result.apply_gray_steps(GrayImage(original.get_image(), inliers)) : GrayImage();
  });
}

GrayImage remove_defective_pixels(const GrayImage& gray) {
  return get_cached_inliers<DefectFreeKey>(gray, [&]() -> GrayImage {
    // Pass zero noise, so that outliers count as defects even if the other pixels are pure noise.
    const BitMask inliers = select_inliers(gray, [] { return 0; });
    if (!inliers) return {};
    const Mask outliers(restrict_mask(~inliers, gray.get_valid_mask()));
    return {gray.get_image(), inliers | select_by_min_area(outliers.get_label_map(), 3)};
  });
}

}  // namespace limen
