#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gpu/eval/evaluation.hpp"

namespace limen {

struct ChildSums {
  std::vector<double> totals;
  std::vector<double> counts;

  /// NaN for a parent without values.
  std::vector<double> compute_means() const;
};

/// Skips NaN and objects without a parent.
ChildSums sum_by_parent(std::span<const double> values, std::span<const uint32_t> parent_indices, size_t parent_count);

/// The objects of two layers, as indices into the latest layer that both are or descend from.
struct CommonAncestors {
  size_t ancestor_count;
  std::vector<uint32_t> first_indices;
  std::vector<uint32_t> second_indices;
};

/// std::nullopt if the layers are not related, or if one has no objects because it failed or has no threshold.
std::optional<CommonAncestors> find_common_ancestors(const Evaluation& evaluation, size_t first_layer,
                                                     size_t second_layer);

}  // namespace limen
