#pragma once

#include <functional>

#include "gpu/analysis/step_result.hpp"

// Changes to objects that preserve their identity and attributes. Each result is labelled and in raster order.
namespace limen {

/// The objects of `map`, with the attributes of the objects of `source` at `source_indices`. An index beyond those
/// marks a new object.
Mask inherit_attributes(const Mask& source, const LabelMap& map, std::span<const uint64_t> source_indices,
                        Connectivity connectivity);

/// Reduces each object to its pixels in `crop_mask`, and drops those that have none.
Mask crop_objects(const Mask& mask, const BitMask& crop_mask);

/// Gives each pixel of `allowed` to the nearest object within `max_distance`. See ObjectOps::expand_labels().
Mask expand_objects(const Mask& mask, const BitMask& allowed, double max_distance, double aspect);

/// The objects of `mask` and of `added` within `bits`, each pixel of which must be in one of them. Those of `mask` keep
/// their pixels. The rest of an added object joins its parent by find_parent_indices(), or else is a new object.
Mask add_objects(const Mask& mask, const LabelMap& added, const BitMask& bits);

/// Makes each connected part of an object an object.
Mask split_into_parts(const Mask& mask, Connectivity connectivity);

/// The mask with the foreground `bits`. If `mask` is labelled, its pixels stay in their objects and new pixels join the
/// nearest one; otherwise the result is not labelled either.
Mask replace_foreground(const Mask& mask, const BitMask& bits);

/// For each child, the parent with the largest overlap and then the lowest index; ParentLink::no_parent without one.
std::vector<uint32_t> find_parent_indices(const LabelMap& children, const LabelMap& parents);

/// Adds `link` as the most recent one, in place of any other to the same layer.
Mask add_parent_link(const Mask& mask, ParentLink link);

/// The pixels that are in the `dilate` of two different objects. `dilate` of a union must be the union of the results.
BitMask find_shared_pixels(const LabelMap& map, const std::function<BitMask(const BitMask&)>& dilate);

}  // namespace limen
