#pragma once

#include "app/io/tiff/stack_layout.hpp"

namespace limen {

/// The `key=value` lines that ImageJ stores in the TIFF ImageDescription tag.
struct ImageJDescription {
  int image_count = 1;
  int channel_count = 1;
  int slice_count = 1;
  int frame_count = 1;
  /// Empty if absent. If set, the resolution tags are in pixels per `unit`.
  std::string unit;
  std::string y_unit;
  std::string z_unit;
  std::optional<double> slice_spacing;
  /// In seconds.
  std::optional<double> frame_interval;
  /// From the fastest-varying axis to the slowest.
  std::string axis_order = "czt";
  /// Whether the palette holds the image's colours. Otherwise it is a display table.
  bool is_indexed_colour = false;
  /// Whether the unit is spelt "um".
  bool has_um_unit = false;

  /// Returns `std::nullopt` if `text` is not an ImageJ description.
  static std::optional<ImageJDescription> parse_description(std::string_view text);
  std::string format_description() const;

  /// Computes the scale from the resolution tags. `resolution_unit` is a libtiff RESUNIT value. The result has a DPI
  /// only if ImageJ's calibration in inches represents a print resolution.
  PlaneScale get_scale(Dpi resolution, int resolution_unit) const;
  /// Like ImageJ, uses one plane per page if the axis sizes do not match the page count, as after another program
  /// removed pages.
  StackLayout make_layout(std::vector<PageEntry> pages, const Calibration& calibration) const;
};

/// Whether `resolution`, in pixels per inch, is the DPI of a scan saved by ImageJ rather than a measured scale.
bool is_imagej_print_resolution(Dpi resolution);

}  // namespace limen
