#include "app/model/preview/view_pixels.hpp"

#include <format>

#include "app/export/picture_rasters.hpp"
#include "app/export/rasters.hpp"
#include "app/export/step_result_pixels.hpp"
#include "gpu/core/error.hpp"
#include "gpu/ops/operators.hpp"

namespace limen::gui {
namespace {

void check_has_mask(View view, const StepResult& result) {
  if (view >= View::overlay && !result.mask)
    throw StepError(std::format("the {} view needs a threshold", get_view_info(view).title));
}

Raster make_8_bit_raster(const AnyImage& image, const BitMask& valid) {
  return std::holds_alternative<Image<uint8_t>>(image) ? make_gray_raster(image, {})
                                                       : make_picture_raster({image}, valid);
}

}  // namespace

AnyImage compute_bounded_surface(const StepResult& result) {
  if (!result.compute_surface) throw StepError("only a local threshold, such as Sauvola, has a surface");
  const ValueRange& range = result.gray.get_value_range();
  const auto margin = float(range.get_width() / 20);
  return result.gray.get_backend().get_pixel_ops().apply_unary_op(result.compute_surface(),
                                                                  Clamp{range.low - margin, range.high + margin});
}

ViewPixels compute_view_pixels(View view, const StepResult& result) {
  check_has_mask(view, result);
  switch (view) {
    case View::page: return {.mask = select_black_pixels(result)};
    case View::inverted: return {.mask = ~result.mask.get_bits()};
    case View::truncate: return {.image = truncate_at_threshold(result)};
    case View::to_zero: return {.image = zero_background(result)};
    default: return {.image = add_value_offset(compute_bounded_surface(result), result.value_offset)};
  }
}

Raster make_view_raster(View view, const StepResult& result, RgbBytes mask_colour) {
  check_has_mask(view, result);
  const auto make_picture = [&](const BitMask& mask, MaskStyle style) {
    return make_picture_raster(get_original_channels(result), result.unfiltered.get_valid_mask(), mask, style,
                               mask_colour);
  };
  switch (view) {
    case View::original: return make_picture({}, MaskStyle::tint);
    case View::filtered: return make_8_bit_raster(result.gray.get_image(), result.gray.get_valid_mask());
    case View::overlay: return make_picture(result.mask.get_bits(), MaskStyle::tint);
    case View::outline: return make_picture(result.mask.get_bits(), MaskStyle::outline);
    case View::cutout: return make_picture(result.mask.get_bits(), MaskStyle::alpha);
    case View::mask: return make_mask_raster(result.mask.get_bits());
    case View::labels: return make_label_colour_raster(result.mask.get_label_map());
    case View::page: return make_bitonal_raster(compute_view_pixels(view, result).mask);
    case View::inverted: return make_mask_raster(compute_view_pixels(view, result).mask);
    default: return make_8_bit_raster(compute_view_pixels(view, result).image, result.gray.get_valid_mask());
  }
}

}  // namespace limen::gui
