#include "app/export/no_data.hpp"

#include <cmath>

#include "app/export/rasters.hpp"
#include "gpu/ops/operators.hpp"
#include "gpu/ops/window_ops.hpp"

namespace limen {
namespace {

/// Returns a value that no valid pixel has. Without `source_no_data`, the invalid pixels are transparent and their
/// values must be preserved, so they must all equal the result already.
std::optional<double> choose_no_data(const AnyImage& image, const BitMask& valid,
                                     std::optional<double> source_no_data) {
  PixelOps& pixels = image.get_backend().get_pixel_ops();
  const std::vector<uint32_t> counts = image.get_backend().get_window_ops().count_bins(image, valid, {});
  const double max_value = std::holds_alternative<Image<uint8_t>>(image) ? UINT8_MAX : UINT16_MAX;
  const auto is_unused = [&](double value) {
    return value >= 0 && value <= max_value && value == std::floor(value) &&
           (size_t(value) >= counts.size() || counts[size_t(value)] == 0);
  };
  if (!source_no_data) {
    const ValueRange range = pixels.compute_value_range(image, ~valid);
    return range.get_width() == 0 && is_unused(range.low) ? std::optional<double>(range.low) : std::nullopt;
  }
  if (is_unused(*source_no_data)) return source_no_data;
  for (int value = int(max_value); value >= 0; --value) {
    if (is_unused(value)) return value;
  }
  return {};
}

}  // namespace

Raster make_marked_gray_raster(const AnyImage& image, const BitMask& valid, const BitMask& valid_in_file,
                               std::optional<double> source_no_data) {
  if (image.is_float() || !valid_in_file) {
    Raster raster = make_gray_raster(image, valid);
    if (image.is_float() && valid) raster.no_data = NAN;
    return raster;
  }
  const std::optional<double> no_data = choose_no_data(image, valid_in_file, source_no_data);
  Raster raster = make_gray_raster(
      no_data ? image.get_backend().get_pixel_ops().replace_outside_mask(image, valid_in_file, float(*no_data)) : image,
      valid);
  raster.no_data = no_data;
  if (!no_data) raster.fill_validity_row = make_mask_raster(valid_in_file).fill_row;
  return raster;
}

}  // namespace limen
