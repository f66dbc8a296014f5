#pragma once

#include <span>
#include <string>
#include <vector>

#include "gpu/analysis/step_result.hpp"
#include "gpu/core/measure.hpp"

namespace limen {

/// Every measure, in the order of measure_infos.
std::span<const Measure> get_all_measures();

/// Measures `objects` on their backend and adds `source.value_offset` to the intensities.
std::vector<Array<double>> measure_in_file_units(const LabelMap& objects, const MultiChannelImage& source,
                                                 const PixelSize& pixel_size, std::span<const MeasureRequest> requests);

/// The columns of measure_objects(), without their values.
std::vector<MeasurementColumn> describe_columns(const StepResult& step_result, std::span<const Measure> measures);
/// Measures the objects of `step_result.mask`, which must be set, in calibrated units. An intensity measure yields one
/// column per source channel. Computes only what `measures` requires.
std::vector<MeasurementColumn> measure_objects(const StepResult& step_result, std::span<const Measure> measures);

/// In pixels.
Array<double> measure_areas(const LabelMap& objects);
/// The mask of the objects with at least `min_area` pixels.
BitMask select_by_min_area(const LabelMap& objects, double min_area);
/// The median area in pixels, weighted by the square root of the area, so that neither many tiny objects nor one large
/// cluster dominates.
double compute_typical_area(const LabelMap& objects);

}  // namespace limen
