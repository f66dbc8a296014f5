#include "app/model/editing/scale_from_line.hpp"

#include <format>

#include "app/base/file_error.hpp"
#include "app/base/text.hpp"
#include "app/io/units.hpp"

namespace limen::gui {

PixelSize compute_pixel_size_from_line(const LineSegment& line, const StepResult& result, std::string_view length) {
  const PixelSize& old_size = result.pixel_size;
  std::string_view unit_text = length;
  const double value = consume_number(unit_text).value_or(0);
  const std::string unit = unit_text.empty() ? old_size.unit : normalize_unit(unit_text);
  if (!is_valid_length(value) || !get_metres_per_unit(unit)) {
    throw Error(std::format("'{}' is not a length. Write a number above 0 and its unit, such as 50 um or 2.5 mm.",
                            escape_non_printable(std::string(length))));
  }
  const double factor = value / line.compute_length(old_size);
  PixelSize size{old_size.width * factor, old_size.height * factor, unit};
  if (result.get_warp().swaps_axes) std::swap(size.width, size.height);
  // Rejects what the pixel size's own box would.
  return parse_pixel_size(format_exact_pixel_size(size));
}

}  // namespace limen::gui
