#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/compute/scenes.hpp"
#include "gpu/ops/histogram.hpp"

namespace limen::bench {

/// A gray image, a mask, a label image, a histogram, or the objects' areas.
using Result = std::variant<AnyImage, BitMask, Image<uint32_t>, Histogram, Array<double>>;

struct BenchmarkRow {
  std::string name;
  /// Each call starts with no cached step result, histogram or label map.
  std::function<Result()> run_workload;
  /// The minimum number of bytes that the workload must read.
  size_t input_bytes = 0;
  /// On an H100 at 8192 x 8192; 0 if there is no target.
  double target_milliseconds = 0;
};

size_t get_result_byte_count(const Result& result);

/// The operations that have a target time.
std::vector<BenchmarkRow> make_headline_rows(const Scenes& scenes);
/// Additional steps, pixel types and masks that another library also supports.
std::vector<BenchmarkRow> make_extended_rows(const Scenes& scenes);
/// Every step and preset with its defaults, on each pixel type.
std::vector<BenchmarkRow> make_step_rows(const Scenes& scenes);
/// The steps that import, grow and relate labelled objects, each up to the label image.
std::vector<BenchmarkRow> make_label_rows(const Scenes& scenes);
/// Growing cells, mask logic between layers, and colocalisation.
std::vector<BenchmarkRow> make_cell_rows(const Scenes& scenes);
/// Stain separation, spot detection up to the label image, and multi-otsu.
std::vector<BenchmarkRow> make_stain_rows(const Scenes& scenes);
/// The gray steps and the presets within an ellipse, so that some pixels are invalid.
std::vector<BenchmarkRow> make_region_rows(const Scenes& scenes);
/// Every step that has a radius or sigma, from small to large.
std::vector<BenchmarkRow> make_radius_rows(const Scenes& scenes);
/// Labelling, hole filling, watershed and measuring on spirals, checkerboards, noise and one giant object.
std::vector<BenchmarkRow> make_worst_case_mask_rows(const Scenes& scenes);

}  // namespace limen::bench
