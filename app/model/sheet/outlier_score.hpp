#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "app/batch/results.hpp"

namespace limen::gui {

/// The deviation of one image's result from the results of the other images.
struct OutlierScore {
  /// Absolute robust z-score.
  double score = 0;
  /// Such as "Few objects". Empty if `score` is below the outlier threshold.
  std::string_view reason = {};
};

/// Scores object density and area fraction against their medians over `results`. A missing result scores infinity.
std::vector<OutlierScore> compute_outlier_scores(std::span<const std::optional<Totals>> results);

}  // namespace limen::gui
