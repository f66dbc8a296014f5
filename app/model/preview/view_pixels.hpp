#pragma once

#include "app/export/picture_rasters.hpp"
#include "app/io/pixels/raster.hpp"
#include "app/model/preview/view.hpp"
#include "gpu/analysis/step_result.hpp"

namespace limen::gui {

/// What a view with ViewInfo::is_computed shows. One of the two is set.
struct ViewPixels {
  /// The black pixels of a page, or the white pixels of an inverted mask.
  BitMask mask = {};
  /// In file units.
  AnyImage image = {};
};

/// The surface of the local threshold in `result`, limited to slightly more than the range of its input. Throws
/// StepError if there is none.
AnyImage compute_bounded_surface(const StepResult& result);

/// From the functions that write the files. Throws StepError if `view` does not apply to `result`.
ViewPixels compute_view_pixels(View view, const StepResult& result);

/// The whole image in `view`, with at most 8 bits for each sample and regardless of the display settings. Throws
/// StepError as compute_view_pixels() does.
Raster make_view_raster(View view, const StepResult& result, RgbBytes mask_colour);

}  // namespace limen::gui
