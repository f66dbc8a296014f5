#include "gpu/filters/local/ink.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "gpu/filters/local/paper_background_estimator.hpp"
#include "gpu/filters/window_rules.hpp"
#include "gpu/ops/masked_filters.hpp"
#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

template <Foreground Kind>
struct StrokeWidth {
  explicit StrokeWidth(const GrayImage& gray) : pixels(PaperBackgroundEstimator(gray, Kind).estimate_stroke_width()) {}

  float pixels;
};

float get_cached_stroke_width(const GrayImage& gray, Foreground ink) {
  return ink == Foreground::dark ? gray.get_cached_statistic<StrokeWidth<Foreground::dark>>().pixels
                                 : gray.get_cached_statistic<StrokeWidth<Foreground::bright>>().pixels;
}

struct CannyEdges {
  BitMask strong;
  /// The strong edges and the weak edges connected to them.
  BitMask connected;
  float sharpness;
};

/// The gradient threshold, in units of `level`, near which the fewest edge chains have their maximum. It lies between
/// ink and show-through, where the result is least sensitive to it (Howe, 2013). On a clean page it is low, which
/// preserves dots.
float find_stable_sharpness(const LabelMap& chains, const Image<float>& gradient_magnitudes, float level) {
  constexpr std::array<MeasureRequest, 2> requests{{{Measure::maximum}, {Measure::area}}};
  const auto columns = gradient_magnitudes.get_backend().get_object_ops().measure_objects(
      chains, {{gradient_magnitudes}, false, {}}, {}, requests);
  const std::vector<double> max_gradients = columns[0].copy_to_vector();
  const std::vector<double> lengths = columns[1].copy_to_vector();
  const auto get_candidate = [](size_t i) { return 0.9 + 0.05 * double(i); };
  std::array<double, 21> costs{};
  std::array<double, 21> lengths_above{};
  for (size_t chain = 0; chain < lengths.size(); ++chain) {
    const double relative_gradient = max_gradients[chain] / level;
    if (relative_gradient < get_candidate(0) - 0.25) continue;
    for (size_t i = 0; i < costs.size(); ++i) {
      costs[i] += lengths[chain] * std::max(1 - 4 * std::abs(relative_gradient - get_candidate(i)), 0.0);
      lengths_above[i] += relative_gradient > get_candidate(i) ? lengths[chain] : 0;
    }
  }
  // Reject candidates above most of the ink, where the result is also stable.
  for (size_t i = 0; i < costs.size(); ++i)
    costs[i] += lengths_above[i] < lengths_above[0] / 4 ? HUGE_VAL : 0.01 * lengths_above[0] * get_candidate(i);
  return float(get_candidate(std::ranges::min_element(costs) - costs.begin()));
}

CannyEdges find_canny_edges(const GrayImage& darkness, float width, std::optional<float> sharpness) {
  PixelOps& pixels = darkness.get_backend().get_pixel_ops();
  const Image<float> gradient_magnitudes = pixels.compute_gradient(darkness.get_image(), darkness.get_valid_mask());
  const BitMask gradient_maxima =
      restrict_mask(pixels.suppress_non_maxima(darkness.get_image(), darkness.get_valid_mask(), gradient_magnitudes),
                    darkness.get_valid_mask());
  // On a blank page Otsu's level lies within the noise, or within the quantization step of a noise-free file.
  const float noise_floor = std::max(
      float(9 * make_histogram(gradient_magnitudes, darkness.get_valid_mask()).compute_quantile(0.25)), 0.1F / width);
  // On a noise-free page Otsu's level lies within the gradients of the ink.
  const OtsuSplit otsu_split(make_histogram(gradient_magnitudes, gradient_maxima));
  const float level = std::max(std::min(otsu_split.level, otsu_split.high_median / 1.6F), noise_floor / 1.6F);
  const Mask chains(gradient_maxima & (gradient_magnitudes > 0.3F * level));
  const float strong_threshold =
      sharpness
          ? *sharpness * level
          : std::max(find_stable_sharpness(chains.get_label_map(), gradient_magnitudes, level) * level, noise_floor);
  const BitMask strong_edges = gradient_maxima & (gradient_magnitudes > strong_threshold);
  return {strong_edges,
          darkness.get_backend().get_object_ops().select_seeded_objects(chains.get_label_map(), strong_edges),
          strong_threshold / level};
}

/// The edges and the window rule of a darkness image. `ink.stroke_width` must be set.
struct InkLevels {
  InkLevels(const Ink& ink, const GrayImage& darkness)
      : edges(find_canny_edges(darkness, *ink.stroke_width, ink.sharpness)),
        // A step edge lies between two pixels, and either can be the gradient maximum.
        dilated_edges(apply_morphology(edges.connected, darkness.get_valid_mask(), Shape::disk, 1, MorphOp::dilate)),
        window(make_image_window(darkness, std::max(1, int(std::lround(*ink.stroke_width / 3))))) {
    window.valid = dilated_edges.get_view();
    const OtsuSplit otsu_split(darkness.get_histogram());
    const auto interpolate_from_paper = [&](float fraction) {
      return std::lerp(otsu_split.low_median, otsu_split.level, fraction);
    };
    const float prior_weight = 0.4F * float(window.get_side_length() * window.get_side_length()) / *ink.stroke_width;
    rule = {otsu_split.low_median, 1 - ink.weight, interpolate_from_paper(1.15F), prior_weight,
            interpolate_from_paper(0.45F)};
  }

  CannyEdges edges;
  BitMask dilated_edges;
  Window window;
  InkRule rule{};
};

AnyImage compute_ink_surface(const Ink& resolved, const GrayImage& gray) {
  const PaperBackgroundEstimator estimator(gray, *resolved.foreground);
  const auto [darkness, paper] = estimator.compute_darkness(*resolved.stroke_width);
  const InkLevels levels(resolved, darkness);
  return estimator.convert_to_scan_values(
      gray.get_backend().get_rule_ops().compute_window_levels(darkness.get_image(), levels.window, levels.rule), paper);
}

}  // namespace

void Ink::apply_step(StepResult& step_result) const {
  step_result.is_ink = true;
  const GrayImage& gray = step_result.gray;
  if (gray.get_value_range().get_width() == 0) return set_empty_mask(step_result);
  Ink resolved = *this;
  if (!foreground)
    record_foreground(step_result, resolved.foreground.emplace(estimate_foreground(gray, Foreground::dark)));
  if (const Histogram& values = gray.get_histogram(); values.get_bin_count() == 2) {
    const double level = values.get_level_after(0);
    step_result.compute_surface = [gray, clamp = Clamp{float(level), float(level)}] {
      return gray.get_backend().get_pixel_ops().apply_unary_op(gray.get_image(), clamp);
    };
    return set_mask(step_result,
                    resolved.foreground == Foreground::bright ? gray.get_image() > level : gray.get_image() <= level);
  }
  if (!stroke_width) {
    resolved.stroke_width = get_cached_stroke_width(gray, *resolved.foreground);
    step_result.estimates.push_back({"stroke", std::format("{:.1f} px", *resolved.stroke_width)});
  }
  step_result.compute_surface = [resolved, gray] { return compute_ink_surface(resolved, gray); };

  const GrayImage darkness =
      PaperBackgroundEstimator(gray, *resolved.foreground).compute_darkness(*resolved.stroke_width).image;
  const InkLevels levels(resolved, darkness);
  resolved.sharpness = levels.edges.sharpness;
  record_resolved_values(step_result, resolved);
  const Mask candidates(restrict_mask(
      gray.get_backend().get_rule_ops().apply_window_rule(darkness.get_image(), levels.window, levels.rule),
      gray.get_valid_mask()));
  set_mask(step_result,
           gray.get_backend().get_object_ops().select_seeded_objects(candidates.get_label_map(), levels.edges.strong));
  set_note_if_empty(step_result, "no stroke stands out from the paper");
}

}  // namespace limen
