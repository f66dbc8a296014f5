#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "gpu/core/bit_mask.hpp"
#include "gpu/core/warp.hpp"
#include "gpu/kernels/pixel/outline.hpp"

namespace limen {

/// A brush stroke on one plane, in image pixels.
struct Stroke {
  /// True for foreground ("This" in the UI), false for background ("Not this").
  bool is_positive = true;
  int plane = 0;
  float radius = 1;
  std::vector<Vertices::Point> points = {};

  bool operator==(const Stroke&) const = default;
};

/// A reference mask, in host memory.
struct GroundTruth {
  std::filesystem::path path;
  int plane = 0;
  /// Whether the file's zeros are the foreground.
  bool is_inverted = false;
  BitMask mask = {};
};

/// Reads a mask or label image for a plane of size `size`. Unless `is_inverted` is given, the foreground is the nonzero
/// pixels, or the zero pixels if the file has two values and zero is the rarer one, as for ink. Throws FileError.
GroundTruth read_ground_truth(const std::filesystem::path& path, int plane, Size size,
                              std::optional<bool> is_inverted = {});

/// The pixels that a mask should select, and those that it should not.
struct TrainingExamples {
  BitMask positive;
  BitMask negative;
  /// Whether the examples come from strokes only, and so leave most pixels unlabelled.
  bool are_sparse = false;

  /// Returns a copy on `backend`, restricted to the pixels in `valid`.
  TrainingExamples restrict_to_valid(Backend& backend, const BitMask& valid) const;
};

/// Rasterizes the strokes of `plane`, in order, over `ground_truth`, which may be null and which `warp` maps to the
/// image. The result is in host memory.
TrainingExamples rasterize_examples(const Warp& warp, int plane, std::span<const Stroke> strokes,
                                    const GroundTruth* ground_truth);

/// Pixel counts from the comparison of a mask with the examples.
struct ConfusionCounts {
  double true_positives = 0;
  double false_positives = 0;
  double false_negatives = 0;

  double compute_precision() const {
    return true_positives > 0 ? true_positives / (true_positives + false_positives) : 0;
  }
  double compute_recall() const { return true_positives > 0 ? true_positives / (true_positives + false_negatives) : 0; }
  double compute_f_measure() const {
    return true_positives > 0 ? 2 * true_positives / (2 * true_positives + false_positives + false_negatives) : 0;
  }
};

/// Confusion counts with the masks of the misclassified pixels.
struct ErrorMasks {
  ConfusionCounts confusion;
  BitMask false_positives;
  BitMask false_negatives;
};

ErrorMasks compare_with_examples(const BitMask& mask, const TrainingExamples& examples);

}  // namespace limen
