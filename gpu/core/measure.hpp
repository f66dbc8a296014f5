#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace limen {

/// The per-object measurements; docs/results.md defines each.
enum class Measure {
  area,
  centroid_x,
  centroid_y,
  box_x,
  box_y,
  box_width,
  box_height,
  perimeter,
  circularity,
  equivalent_diameter,
  major_axis,
  minor_axis,
  orientation,
  eccentricity,
  feret_diameter,
  solidity,
  mean,
  minimum,
  maximum,
  sum,
  deviation,
};

/// The physical dimension of a measure, which decides its unit and how it is calibrated.
enum class Dimension {
  ratio,
  angle,
  x_length,
  y_length,
  /// A length in no fixed direction.
  length,
  area,
  /// A pixel value, to which the image's value offset is added.
  intensity,
  /// A sum of pixel values, to which the value offset is added once per pixel.
  intensity_sum,
  intensity_difference,
};

/// The pass over the runs that a measure needs. Each shape pass also computes the extents.
enum class MeasurePass { extents, moments, intercepts, hull, intensities };

/// The statistics of the children's values that a parent's table gains.
enum class ChildSummary { none, mean, total_and_mean };

struct MeasureInfo {
  Measure measure;
  std::string_view name;
  Dimension dimension;
  MeasurePass pass;
  ChildSummary child_summary = ChildSummary::none;
};

/// In the order of a table's columns.
inline constexpr auto measure_infos = std::to_array<MeasureInfo>({
    {Measure::area, "area", Dimension::area, MeasurePass::extents, ChildSummary::total_and_mean},
    {Measure::centroid_x, "centroid_x", Dimension::x_length, MeasurePass::extents},
    {Measure::centroid_y, "centroid_y", Dimension::y_length, MeasurePass::extents},
    {Measure::box_x, "box_x", Dimension::x_length, MeasurePass::extents},
    {Measure::box_y, "box_y", Dimension::y_length, MeasurePass::extents},
    {Measure::box_width, "box_width", Dimension::x_length, MeasurePass::extents},
    {Measure::box_height, "box_height", Dimension::y_length, MeasurePass::extents},
    {Measure::perimeter, "perimeter", Dimension::length, MeasurePass::intercepts},
    {Measure::circularity, "circularity", Dimension::ratio, MeasurePass::intercepts},
    {Measure::equivalent_diameter, "equivalent_diameter", Dimension::length, MeasurePass::extents},
    {Measure::major_axis, "major_axis", Dimension::length, MeasurePass::moments},
    {Measure::minor_axis, "minor_axis", Dimension::length, MeasurePass::moments},
    {Measure::orientation, "orientation", Dimension::angle, MeasurePass::moments},
    {Measure::eccentricity, "eccentricity", Dimension::ratio, MeasurePass::moments},
    {Measure::feret_diameter, "feret_diameter", Dimension::length, MeasurePass::hull},
    {Measure::solidity, "solidity", Dimension::ratio, MeasurePass::hull},
    {Measure::mean, "mean", Dimension::intensity, MeasurePass::intensities, ChildSummary::mean},
    {Measure::minimum, "minimum", Dimension::intensity, MeasurePass::intensities},
    {Measure::maximum, "maximum", Dimension::intensity, MeasurePass::intensities},
    {Measure::sum, "sum", Dimension::intensity_sum, MeasurePass::intensities, ChildSummary::total_and_mean},
    {Measure::deviation, "deviation", Dimension::intensity_difference, MeasurePass::intensities},
});

constexpr const MeasureInfo& get_measure_info(Measure measure) {
  return *std::ranges::find(measure_infos, measure, &MeasureInfo::measure);
}

/// Indexed by the enumerator's value, as Param::choices is.
inline constexpr auto measure_names = [] {
  std::array<std::string_view, measure_infos.size()> names{};
  for (const MeasureInfo& info : measure_infos) names.at(std::size_t(info.measure)) = info.name;
  return names;
}();
static_assert(std::ranges::count(measure_names, std::string_view()) == 0, "measure_infos lists a measure twice");

/// Whether the measure is taken on one channel.
constexpr bool is_intensity(Measure measure) { return get_measure_info(measure).pass == MeasurePass::intensities; }

struct MeasureRequest {
  Measure measure;
  /// Zero-based; used by intensity measures only.
  int channel = 0;
};

}  // namespace limen
