#include "app/io/units.hpp"

#include <array>
#include <format>

#include "app/base/file_error.hpp"
#include "app/base/text.hpp"
#include "gpu/core/formatting.hpp"

namespace limen {
namespace {

constexpr std::string_view resolution_source = "resolution tags";

std::string choose_metric_unit(double metres) { return metres >= 1e-5 ? "mm" : metres >= 1e-8 ? "µm" : "nm"; }

PixelSize convert_to_pixel_size(Dpi dpi) {
  const std::string unit = choose_metric_unit(metres_per_inch / dpi.x);
  const double inch = convert_length(1, "in", unit);
  return {inch / dpi.x, inch / dpi.y, unit};
}

}  // namespace

Dpi convert_dots_per_metre_to_dpi(double x, double y) {
  const auto convert_axis = [](double dots_per_metre) {
    const double rounded_dpi = std::round(dots_per_metre * metres_per_inch);
    return std::abs(rounded_dpi / metres_per_inch - dots_per_metre) < 1 ? rounded_dpi
                                                                        : dots_per_metre * metres_per_inch;
  };
  return {convert_axis(x), convert_axis(y)};
}

std::optional<Dpi> convert_pixel_size_to_dpi(const PixelSize& size) {
  const std::optional<double> metres = get_metres_per_unit(size.unit);
  if (!metres) return {};
  return Dpi{metres_per_inch / (size.width * *metres), metres_per_inch / (size.height * *metres)};
}

bool is_print_resolution(Dpi dpi) {
  // The margin covers 2,400 DPI rounded to 945 dots per centimetre.
  constexpr double max_print_dpi = 2400.5;
  return std::min(dpi.x, dpi.y) <= max_print_dpi;
}

Calibration make_calibration_from_dpi(Dpi dpi) {
  if (is_print_resolution(dpi)) return {};
  return {convert_to_pixel_size(dpi), std::string(resolution_source)};
}

std::optional<PixelSize> get_print_pixel_size(const PlaneScale& scale) {
  if (!scale.dpi || scale.dpi_source == DpiSource::camera) return {};
  if (scale.calibration && scale.calibration.source != resolution_source) return {};
  const Dpi dpi = *scale.dpi;
  // 72 and 96 are screen defaults. Writers that must store a value use 1 per inch or per centimetre.
  for (const double placeholder : {72.0, 96.0, 1.0, 2.54}) {
    if (std::abs(dpi.x - placeholder) < 0.06 && std::abs(dpi.y - placeholder) < 0.06) return {};
  }
  if (scale.dpi_source == DpiSource::imagej) return PixelSize{1 / dpi.x, 1 / dpi.y, "in"};
  return convert_to_pixel_size(dpi);
}

PixelSize make_metric_pixel_size(double width_in_metres, double height_in_metres) {
  const std::string unit = choose_metric_unit(width_in_metres);
  const double factor = std::round(convert_length(1, "m", unit));
  return {width_in_metres * factor, height_in_metres * factor, unit};
}

std::string format_pixel_size(const PixelSize& size) {
  if (size.width == size.height) return std::format("{:.6g} {}", size.width, size.unit);
  return std::format("{:.6g} x {:.6g} {}", size.width, size.height, size.unit);
}

std::string format_exact_pixel_size(const PixelSize& size) {
  if (size.width == size.height)
    return std::format("{}{}", format_number(size.width), convert_unit_to_ascii(size.unit));
  return std::format("{}x{}{}", format_number(size.width), format_number(size.height),
                     convert_unit_to_ascii(size.unit));
}

}  // namespace limen
