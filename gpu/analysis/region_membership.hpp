#pragma once

#include "gpu/analysis/totals.hpp"

namespace limen {

/// What the summary calls the union of all regions.
inline constexpr std::string_view whole_region_name = "all";

/// What lies in one named region.
struct RegionContent {
  /// The pixels are those inside the region, whichever objects they belong to.
  Totals totals;
  /// Ascending, from 0.
  std::vector<uint32_t> object_indices = {};
};

/// One for each of `step_result.region.named`. An object is in every region that has more than half of its pixels, or
/// else in the first of those that have the most, so adjacent regions count it once.
std::vector<RegionContent> find_region_contents(const StepResult& step_result);

/// The names of each object's regions, joined by " + ".
MeasurementColumn make_region_column(const StepResult& step_result);

}  // namespace limen
