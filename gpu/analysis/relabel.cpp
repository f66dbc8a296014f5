#include "gpu/analysis/relabel.hpp"

#include <limits>

#include "gpu/analysis/measurements.hpp"
#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

/// The keys of `derived` are indices of the objects of `source`.
Mask inherit_attributes(const Mask& source, const KeyedLabelMap& derived, Connectivity connectivity) {
  return limen::inherit_attributes(source, derived.map, derived.keys.copy_to_vector(), connectivity);
}

ObjectOps& get_mask_object_ops(const Mask& mask) { return mask.get_bits().get_backend().get_object_ops(); }

}  // namespace

Mask inherit_attributes(const Mask& source, const LabelMap& map, std::span<const uint64_t> source_indices,
                        Connectivity connectivity) {
  const auto gather_values = [&]<class T>(const std::vector<T>& values, T missing) {
    std::vector<T> gathered(source_indices.size());
    for (size_t i = 0; i < gathered.size(); ++i)
      gathered[i] = source_indices[i] < values.size() ? values[source_indices[i]] : missing;
    return gathered;
  };
  ObjectAttributes attributes;
  for (const ParentLink& link : source.get_attributes().parent_links) {
    attributes.parent_links.push_back({link.layer_name, gather_values(link.parent_indices, ParentLink::no_parent)});
  }
  if (const auto& values = source.get_attributes().label_values)
    attributes.label_values = gather_values(*values, std::numeric_limits<double>::quiet_NaN());
  return {map, connectivity, std::move(attributes)};
}

Mask crop_objects(const Mask& mask, const BitMask& crop_mask) {
  return inherit_attributes(mask, get_mask_object_ops(mask).crop_labels(mask.get_label_map(), crop_mask),
                            mask.get_connectivity());
}

Mask expand_objects(const Mask& mask, const BitMask& allowed, double max_distance, double aspect) {
  const KeyedLabelMap expanded =
      get_mask_object_ops(mask).expand_labels(mask.get_label_map(), allowed, max_distance, aspect);
  return inherit_attributes(mask, expanded, mask.get_connectivity());
}

Mask add_objects(const Mask& mask, const LabelMap& added, const BitMask& bits) {
  const LabelMap& map = mask.get_label_map();
  std::vector<uint32_t> keys = find_parent_indices(added, map);
  for (uint32_t index = 0; index < added.count; ++index) {
    if (keys[index] == ParentLink::no_parent) keys[index] = map.count + index;
  }
  return inherit_attributes(mask,
                            get_mask_object_ops(mask).overlay_labels(map, added, {bits.get_backend(), keys}, bits),
                            mask.get_connectivity());
}

Mask split_into_parts(const Mask& mask, Connectivity connectivity) {
  return inherit_attributes(mask, get_mask_object_ops(mask).label_parts(mask.get_label_map(), connectivity),
                            connectivity);
}

Mask replace_foreground(const Mask& mask, const BitMask& bits) {
  if (!mask.is_labelled()) return Mask(bits, mask.get_connectivity());
  if (count_set_pixels(bits - mask.get_bits()) == 0) return crop_objects(mask, bits);
  return expand_objects(mask, bits, std::numeric_limits<double>::infinity(), 1);
}

std::vector<uint32_t> find_parent_indices(const LabelMap& children, const LabelMap& parents) {
  const KeyedLabelMap overlaps = children.mask.get_backend().get_object_ops().intersect_labels(children, parents);
  const std::vector<uint64_t> keys = overlaps.keys.copy_to_vector();
  const std::vector<double> areas = measure_areas(overlaps.map).copy_to_vector();
  std::vector<uint32_t> parent_indices(children.count, ParentLink::no_parent);
  std::vector<double> max_areas(children.count);
  for (size_t i = 0; i < keys.size(); ++i) {
    const size_t child = keys[i] >> 32;
    const auto parent = uint32_t(keys[i]);
    if (areas[i] < max_areas[child] || (areas[i] == max_areas[child] && parent > parent_indices[child])) continue;
    max_areas[child] = areas[i];
    parent_indices[child] = parent;
  }
  return parent_indices;
}

Mask add_parent_link(const Mask& mask, ParentLink link) {
  ObjectAttributes attributes = mask.get_attributes();
  std::erase_if(attributes.parent_links, [&](const ParentLink& other) { return other.layer_name == link.layer_name; });
  attributes.parent_links.push_back(std::move(link));
  return {mask.get_label_map(), mask.get_connectivity(), std::move(attributes)};
}

// The indices of two objects differ in at least one bit, so two dilations per bit cover every pair.
BitMask find_shared_pixels(const LabelMap& map, const std::function<BitMask(const BitMask&)>& dilate) {
  Backend& backend = map.mask.get_backend();
  BitMask shared = BitMask::make_zeros(backend, map.mask.get_size());
  std::vector<double> index_bits(map.count);
  for (uint64_t bit = 1; bit < map.count; bit *= 2) {
    for (size_t index = 0; index < index_bits.size(); ++index) index_bits[index] = (index & bit) != 0 ? 1 : 0;
    const BitMask subset =
        backend.get_object_ops().select_objects_in_range(map, Array<double>(backend, index_bits), 1, 1);
    shared = shared | (dilate(subset) & dilate(map.mask - subset));
  }
  return shared;
}

}  // namespace limen
