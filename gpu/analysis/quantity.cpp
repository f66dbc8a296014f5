#include "gpu/analysis/quantity.hpp"

#include <cmath>
#include <format>

#include "gpu/core/error.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/core/units.hpp"

namespace limen {
namespace {

double convert_to_pixel_extents(Quantity quantity, Measure measure, const ImageScale& scale, std::string_view label) {
  if (quantity.unit.name.empty() || quantity.unit.name == "px") return quantity.value;
  const double pixel_count = convert_quantity(quantity, measure, scale, label) / get_pixel_extent(measure, scale.pixel);
  // An integer number of pixels must not be missed by rounding.
  return std::abs(pixel_count - std::round(pixel_count)) < 1e-6 * pixel_count ? std::round(pixel_count) : pixel_count;
}

}  // namespace

std::optional<Unit> parse_unit(std::string_view text) {
  if (text.empty()) return Unit{};
  if (text == Unit::native) return Unit{Unit::native};
  int power = 1;
  for (const std::string_view suffix : {"^2", "2", "²"}) {
    if (power == 2 || !text.ends_with(suffix)) continue;
    text.remove_suffix(suffix.size());
    power = 2;
  }
  const std::string_view name = find_length_unit(text);
  if (name.empty()) return {};
  return Unit{name, name == "px" ? 0 : power};
}

std::string format_unit(Unit unit) {
  return convert_unit_to_ascii(std::string(unit.name)) + (unit.power == 2 ? "2" : "");
}

int get_dimension(Measure measure) {
  switch (get_measure_info(measure).dimension) {
    case Dimension::area: return 2;
    case Dimension::x_length:
    case Dimension::y_length:
    case Dimension::length: return 1;
    default: return 0;
  }
}

double get_pixel_aspect(const PixelSize& pixel_size) {
  const double aspect = pixel_size.height / pixel_size.width;
  return std::abs(aspect - 1) < 1e-3 ? 1 : aspect;
}

double get_pixel_extent(Measure measure, const PixelSize& pixel_size) {
  const Dimension dimension = get_measure_info(measure).dimension;
  if (dimension == Dimension::x_length) return pixel_size.width;
  if (dimension == Dimension::y_length) return pixel_size.height;
  return std::pow(pixel_size.width * pixel_size.height, get_dimension(measure) / 2.0);
}

Unit get_unit(Measure measure, const PixelSize& pixel_size) {
  if (get_dimension(measure) == 0) return {};
  const std::string_view name = find_length_unit(pixel_size.unit);
  return name.empty() ? Unit{Unit::native} : Unit{name, name == "px" ? 0 : get_dimension(measure)};
}

double convert_quantity(Quantity quantity, Measure measure, const ImageScale& scale, std::string_view label) {
  const auto [value, unit] = quantity;
  const int dimension = get_dimension(measure);
  if (dimension == 0) return value;
  const double extent = get_pixel_extent(measure, scale.pixel);
  if (unit.name == "px") return value * extent;
  if (unit.name == Unit::native) return value * (extent / get_pixel_extent(measure, scale.native));
  if (unit.name.empty()) {
    if (scale.pixel == PixelSize{}) return value;
    throw StepError(std::format("{0}={1} has no unit, and the image has a pixel size; write {1}{2} or {1}px", label,
                                format_parameter(value), format_unit(get_unit(measure, scale.pixel))));
  }
  if (!get_metres_per_unit(scale.pixel.unit)) {
    throw StepError(
        std::format("{}={}{} needs a pixel size, and the image has none; give one, or write the limit in px", label,
                    format_parameter(value), format_unit(unit)));
  }
  return value * std::pow(convert_length(1, unit.name, scale.pixel.unit), dimension);
}

double convert_to_pixels(Quantity area, const ImageScale& scale, std::string_view label) {
  return convert_to_pixel_extents(area, Measure::area, scale, label);
}

double convert_to_pixel_widths(Quantity length, const ImageScale& scale, std::string_view label) {
  return convert_to_pixel_extents(length, Measure::box_width, scale, label);
}

}  // namespace limen
