#include "app/io/tiff/imagej.hpp"

#include <format>
#include <ranges>

#include "app/base/text.hpp"
#include "app/io/units.hpp"
#include "gpu/core/formatting.hpp"

namespace limen {

std::optional<ImageJDescription> ImageJDescription::parse_description(std::string_view text) {
  if (!text.starts_with("ImageJ=") && !text.starts_with("SCIFIO=")) return {};
  const auto find_value = [&](std::string_view key) { return find_line_value(text, key); };
  const auto parse_count = [&](std::string_view key) {
    const double number = parse_leading_number(find_value(key)).value_or(1);
    return number >= 1 && number <= INT32_MAX ? int(number) : 1;
  };

  ImageJDescription description{parse_count("images"),
                                parse_count("channels"),
                                parse_count("slices"),
                                parse_count("frames"),
                                normalize_unit(find_value("unit")),
                                normalize_unit(find_value("yunit")),
                                normalize_unit(find_value("zunit")),
                                parse_leading_number(find_value("spacing")),
                                parse_leading_number(find_value("finterval"))};
  if (description.frame_interval) *description.frame_interval *= get_seconds_per_unit(find_value("tunit")).value_or(1);
  const std::string order = convert_to_lower_case(find_value("order"));
  if (std::ranges::is_permutation(order, description.axis_order)) description.axis_order = order;
  description.is_indexed_colour = find_value("8bitcolor") == "true";
  description.has_um_unit = find_value("unit") == "um";
  return description;
}

std::string ImageJDescription::format_description() const {
  // Readers look only for the key; this version number is the customary one for files from other programs.
  std::string text = std::format("ImageJ=1.11a\nimages={}\n", image_count);
  if (slice_count > 1) text += std::format("slices={}\n", slice_count);
  if (frame_count > 1) text += std::format("frames={}\n", frame_count);
  if (slice_count > 1 && frame_count > 1) text += "hyperstack=true\n";
  if (!unit.empty()) text += std::format("unit={}\n", unit == "in" ? "inch" : convert_unit_to_ascii(unit));
  if (slice_spacing) text += std::format("spacing={}\n", format_number(*slice_spacing));
  if (frame_interval) text += std::format("finterval={}\n", format_number(*frame_interval));
  return text;
}

PlaneScale ImageJDescription::get_scale(Dpi resolution, int resolution_unit) const {
  PlaneScale scale;
  Calibration& calibration = scale.calibration;
  calibration.frame_interval = frame_interval;
  if (unit.empty() || unit == "px" || !is_valid_length(resolution.x)) return scale;
  if (!is_valid_length(resolution.y)) resolution.y = resolution.x;
  if (unit == "in" && is_imagej_print_resolution(resolution)) return {calibration, resolution, DpiSource::imagej};

  // The resolution is per `unit`, except that ImageJ converts from centimetres for "um". For other units, it is taken
  // as per centimetre only if it exceeds any print resolution, as a microscope's does.
  const bool is_per_centimetre = resolution_unit == RESUNIT_CENTIMETER && get_metres_per_unit(unit) &&
                                 (has_um_unit || !is_print_resolution({resolution.x * 2.54, resolution.y * 2.54}));
  const double length = is_per_centimetre ? convert_length(1, "cm", unit) : 1;
  const double height = is_per_centimetre ? length / resolution.y : convert_length(1 / resolution.y, y_unit, unit);
  calibration.pixel_size = {length / resolution.x, height, unit};
  calibration.source = "ImageJ";
  // ImageJ omits a spacing of 1.
  if (slice_spacing || slice_count > 1 || (image_count > 1 && channel_count == 1 && frame_count == 1)) {
    calibration.pixel_size.depth = convert_length(std::abs(slice_spacing.value_or(1)), z_unit, unit);
  }
  return scale;
}

StackLayout ImageJDescription::make_layout(std::vector<PageEntry> pages, const Calibration& calibration) const {
  // Other writers count the samples of each page as channels.
  const bool are_samples_channels = channel_count > 1 && pages[0].shape.samples_per_pixel == channel_count &&
                                    double(slice_count) * frame_count == double(pages.size());
  for (PageEntry& page : pages) page.options = {!is_indexed_colour, true, are_samples_channels && channel_count != 3};
  const int channel_pages = are_samples_channels ? 1 : channel_count;
  const double page_count = double(channel_pages) * slice_count * frame_count;

  StackLayout layout;
  if (page_count != double(pages.size())) {
    if (page_count > 1) {
      layout.warnings.push_back(
          std::format("its ImageJ description has channels={}, slices={} and frames={}, but the page count is {}; each "
                      "page is read as a plane",
                      channel_count, slice_count, frame_count, pages.size()));
    }
    if (channel_pages > 1 || frame_count > 1) layout.is_z_stack = false;
    layout.add_plain_pages(pages, calibration);
    return layout;
  }
  std::vector<StackAxis> axes;
  for (const char letter : axis_order | std::views::reverse) {
    using enum StackAxis::Kind;
    axes.push_back(letter == 'c'   ? StackAxis{channel, channel_pages}
                   : letter == 'z' ? StackAxis{slice, slice_count}
                                   : StackAxis{frame, frame_count});
  }
  layout.add_array(axes, pages, calibration);
  layout.is_z_stack = true;
  return layout;
}

bool is_imagej_print_resolution(Dpi resolution) {
  // A scanner's DPI is an integer, up to the rounding to dots per metre. A measured scale rarely is.
  const auto is_integer = [](double dpi) { return std::abs(dpi - std::round(dpi)) < 0.03; };
  const bool is_placeholder = !get_print_pixel_size({{}, resolution});
  return is_print_resolution(resolution) && (is_placeholder || (is_integer(resolution.x) && is_integer(resolution.y)));
}

}  // namespace limen
