#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace limen {

/// Relates each object to one object in the last result of an earlier layer.
struct ParentLink {
  /// The parent index of an object that was drawn manually.
  static constexpr uint32_t no_parent = UINT32_MAX;

  std::string layer_name;
  /// From 0.
  std::vector<uint32_t> parent_indices;
};

/// What objects inherit from step to step. Each vector has one element per object.
struct ObjectAttributes {
  /// At most one per layer; the most recent is last.
  std::vector<ParentLink> parent_links = {};
  /// The values in the label image that the objects were imported from, in the file's units.
  std::optional<std::vector<double>> label_values = {};
};

}  // namespace limen
