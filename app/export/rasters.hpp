#pragma once

#include "app/io/pixels/raster.hpp"
#include "gpu/analysis/step_result.hpp"

// Raster factories, one per output kind. Arguments may reside on any backend; the rasters hold host copies.
namespace limen {

/// Preserves the pixel type. Float pixels outside `valid` become NaN.
Raster make_gray_raster(const AnyImage& image, const BitMask& valid);
/// Foreground 255, background 0. Uses 8 bits per pixel, because other programs disagree on the value of a set bit.
Raster make_mask_raster(const BitMask& mask);
/// Black foreground on white, 1 bit per pixel.
Raster make_bitonal_raster(const BitMask& mask);
/// `bits` is 16 or 32.
Raster make_label_raster(const LabelMap& label_map, int bits);
/// The original channels at their full depth, with the mask as alpha. Transparent pixels are 0, so that the file holds
/// nothing of what was cut away.
Raster make_cutout_raster(const StepResult& step_result);

/// Writes row `y` of a host mask as one byte for each pixel.
void expand_row(ConstBitMaskView mask, int y, uint8_t set_value, uint8_t* out);

}  // namespace limen
