#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "gpu/filters/colour/hue.hpp"
#include "gpu/kernels/pixel/colour.hpp"
#include "gpu/recipe/levels.hpp"

// Hue and saturation of the pixels of an RGB image, computed exactly as in the hsv step.
namespace limen {

/// Converts the pixels that `read_channel` returns for each channel to HSV.
std::vector<Hsv> read_hsv_colours(const MultiChannelImage& image,
                                  const std::function<std::vector<float>(const AnyImage&)>& read_channel);

/// Returns the signed shortest difference between two hues, from -90 to 89.
constexpr int compute_hue_difference(int from, int to) { return wrap_hue(to - from + hue_count / 2) - hue_count / 2; }

/// Whether the median saturation of `colours` is high enough for the hue to be meaningful.
bool has_reliable_hue(std::span<const Hsv> colours);

int compute_mean_hue(std::span<const Hsv> colours);

/// A 2D hue-saturation histogram of a sample of the valid pixels.
struct ColourHistogram {
  static constexpr int row_count = 64;
  static constexpr int saturations_per_row = 256 / row_count;

  /// Indexed by hue, then by saturation row.
  std::vector<std::array<uint32_t, row_count>> counts{size_t(hue_count), std::array<uint32_t, row_count>{}};
  uint32_t max_count = 0;
};

ColourHistogram compute_colour_histogram(const StepResult& step_result);

/// An `hsv` step whose range surrounds the colour at a pixel and its neighbours, with a margin for shading. If
/// `existing_step` is an `hsv` step too, the smallest range that contains both.
Step sample_colour(const MultiChannelImage& image, int x, int y, const Step* existing_step = nullptr);

}  // namespace limen
