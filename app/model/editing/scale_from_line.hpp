#pragma once

#include <string_view>

#include "app/tuning/line_profile.hpp"

namespace limen::gui {

/// The pixel size, along the file's axes, at which `line` on the image of `result` has `length`, such as "50 um". The
/// pixel keeps its shape. A bare number is in the image's unit. Throws Error.
PixelSize compute_pixel_size_from_line(const LineSegment& line, const StepResult& result, std::string_view length);

}  // namespace limen::gui
