#include "gpu/eval/layer_relations.hpp"

#include <cmath>
#include <map>
#include <numeric>

namespace limen {
namespace {

/// For the layer itself and each layer that it descends from, the index there of each of its objects. The latest layer
/// is first.
using AncestorIndices = std::map<size_t, std::vector<uint32_t>, std::greater<>>;

AncestorIndices find_ancestor_indices(const Evaluation& evaluation, size_t layer_index) {
  AncestorIndices ancestors;
  const LayerResult& layer = evaluation.layers[layer_index];
  if (layer.failure || !layer.get_last_result().mask) return ancestors;
  std::vector<uint32_t>& own_indices = ancestors[layer_index];
  own_indices.resize(layer.get_last_result().mask.get_label_map().count);
  std::iota(own_indices.begin(), own_indices.end(), 0U);
  // Parents are earlier layers, so they are inserted behind the current entry.
  for (const auto& [index, indices] : ancestors) {
    for (const ParentLink& link : evaluation.layers[index].get_last_result().mask.get_attributes().parent_links) {
      const auto [parent, is_new] =
          ancestors.try_emplace(*evaluation.request.recipe.find_layer(link.layer_name), indices);
      if (!is_new) continue;
      for (uint32_t& object : parent->second)
        object = object == ParentLink::no_parent ? object : link.parent_indices[object];
    }
  }
  return ancestors;
}

}  // namespace

std::vector<double> ChildSums::compute_means() const {
  std::vector<double> means(totals.size());
  for (size_t i = 0; i < means.size(); ++i) means[i] = counts[i] > 0 ? totals[i] / counts[i] : NAN;
  return means;
}

ChildSums sum_by_parent(std::span<const double> values, std::span<const uint32_t> parent_indices, size_t parent_count) {
  ChildSums sums{std::vector<double>(parent_count), std::vector<double>(parent_count)};
  for (size_t child = 0; child < values.size(); ++child) {
    if (std::isnan(values[child]) || parent_indices[child] == ParentLink::no_parent) continue;
    sums.totals[parent_indices[child]] += values[child];
    ++sums.counts[parent_indices[child]];
  }
  return sums;
}

std::optional<CommonAncestors> find_common_ancestors(const Evaluation& evaluation, size_t first_layer,
                                                     size_t second_layer) {
  AncestorIndices second = find_ancestor_indices(evaluation, second_layer);
  for (auto& [index, indices] : find_ancestor_indices(evaluation, first_layer)) {
    if (!second.contains(index)) continue;
    return CommonAncestors{evaluation.layers[index].get_last_result().mask.get_label_map().count, std::move(indices),
                           std::move(second[index])};
  }
  return {};
}

}  // namespace limen
