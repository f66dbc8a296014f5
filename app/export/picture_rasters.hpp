#pragma once

#include <array>
#include <vector>

#include "app/io/pixels/raster.hpp"
#include "gpu/analysis/step_result.hpp"

// Rasters in 8-bit colour, to be looked at and not measured. Arguments may reside on any back end.
namespace limen {

using RgbBytes = std::array<uint8_t, 3>;

/// The palette of Okabe and Ito, distinguishable with colour vision deficiency. Label `n` has colour `n % 7`.
inline constexpr std::array<RgbBytes, 7> label_colours{
    {{230, 159, 0}, {86, 180, 233}, {0, 158, 115}, {240, 228, 66}, {0, 114, 178}, {213, 94, 0}, {204, 121, 167}}};

enum class MaskStyle { tint, outline, alpha };

/// One or three `channels`, stretched if they have more than 8 bits. A null `mask` is not drawn.
Raster make_picture_raster(std::vector<AnyImage> channels, const BitMask& valid, const BitMask& mask = {},
                           MaskStyle style = MaskStyle::tint, RgbBytes mask_colour = label_colours.front());
/// Each object in its colour, on black.
Raster make_label_colour_raster(const LabelMap& label_map);

}  // namespace limen
