#include "app/model/sheet/outlier_score.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace limen::gui {
namespace {

/// The conventional cutoff for z-scores based on the median absolute deviation.
constexpr double outlier_threshold = 3.5;
/// Lower bound on the deviation of the log values. Without it, a difference of a few percent among near-identical
/// images would be an outlier.
constexpr double min_log_deviation = 0.1;

struct OutlierFeature {
  double (*compute_log_value)(const Totals&);
  std::string_view low_reason;
  std::string_view high_reason;
};

double compute_log_density(const Totals& counts) {
  // Additive smoothing, so that a difference of one object is insignificant at low counts.
  return std::log((double(counts.object_count) + 2) / (double(counts.valid_pixel_count) + 1));
}

double compute_log_odds(const Totals& counts) {
  constexpr double epsilon = 1e-3;
  return std::log((counts.get_area_fraction() + epsilon) / (1 - counts.get_area_fraction() + epsilon));
}

constexpr std::array outlier_features{OutlierFeature{compute_log_density, "Few objects", "Many objects"},
                                      OutlierFeature{compute_log_odds, "Little foreground", "Much foreground"}};

double compute_feature_median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

}  // namespace

std::vector<OutlierScore> compute_outlier_scores(std::span<const std::optional<Totals>> results) {
  std::vector<OutlierScore> outlier_scores(results.size());
  if (std::ranges::none_of(results, [](const auto& counts) { return counts.has_value(); })) return outlier_scores;
  for (size_t i = 0; i < results.size(); ++i) {
    if (!results[i]) outlier_scores[i] = {INFINITY, "No result"};
  }
  for (const OutlierFeature& feature : outlier_features) {
    std::vector<double> values;
    for (const auto& counts : results) {
      if (counts) values.push_back(feature.compute_log_value(*counts));
    }
    const double median = compute_feature_median(values);
    for (double& value : values) value = std::abs(value - median);
    const double deviation = std::max(1.4826 * compute_feature_median(values), min_log_deviation);
    for (size_t i = 0; i < results.size(); ++i) {
      const double score = results[i] ? (feature.compute_log_value(*results[i]) - median) / deviation : 0;
      if (std::abs(score) <= outlier_scores[i].score) continue;
      outlier_scores[i] = {std::abs(score), std::abs(score) < outlier_threshold ? ""
                                            : score < 0                         ? feature.low_reason
                                                                                : feature.high_reason};
    }
  }
  return outlier_scores;
}

}  // namespace limen::gui
