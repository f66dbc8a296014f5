#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "gpu/analysis/gray_image.hpp"
#include "gpu/core/multi_channel_image.hpp"

// Colour deconvolution (Ruifrok and Johnston, 2001).
namespace limen {

/// The red, green and blue components of a colour or of an optical density.
using RgbVector = std::array<double, 3>;

/// Colour parameters range from 0 to this value at every bit depth.
inline constexpr double max_colour_component = 255;

/// Parses "R,G,B"; std::nullopt for any other text.
std::optional<RgbVector> parse_rgb_vector(std::string_view text);

/// -log10(colour / background) in each channel.
RgbVector compute_optical_density(const RgbVector& colour, const RgbVector& background);
double compute_vector_length(const RgbVector& vector);

/// The weights of the channels' optical densities whose sum is 1 for the unit vector along `stain`, and 0 for both
/// counterstains. Without `second_counterstain`, the normal of the other two vectors replaces it. Returns std::nullopt
/// if `stain` is within 3 degrees of the span of the counterstains.
std::optional<RgbVector> compute_unmixing_weights(const RgbVector& stain, const RgbVector& counterstain,
                                                  const std::optional<RgbVector>& second_counterstain);

/// The float density of one stain in `source_image`, which must be RGB. `background` is in pixel values, and
/// `stain_name` has static storage duration.
GrayImage compute_stain_density(const MultiChannelImage& source_image, const RgbVector& background,
                                const RgbVector& weights, std::string_view stain_name);

/// Empty unless `gray` is a copy of a result of compute_stain_density().
std::string_view get_stain_name(const GrayImage& gray);

}  // namespace limen
