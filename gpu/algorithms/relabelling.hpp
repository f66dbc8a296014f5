#pragma once

#include <algorithm>

#include "gpu/algorithms/labelling.hpp"
#include "gpu/core/image.hpp"
#include "gpu/kernels/object/nearest_object.hpp"
#include "gpu/ops/operators.hpp"

// The operations of ObjectOps that return a KeyedLabelMap.
namespace limen {

inline ObjectKeys make_object_keys(const LabelMap& map) { return {make_run_index(map), map.object_indices.get_data()}; }

/// Makes each set of runs in `parents` one object of `map`, with the key of the set's first run.
template <class Executor, class Key>
KeyedLabelMap number_keyed_sets(LabelMap map, Array<uint32_t>& parents, const Array<Key>& run_keys) {
  number_run_sets<Executor>(map, parents);
  Array<uint64_t> keys(map.mask.get_backend(), map.count);
  Executor::run_functor(parents.get_size(), WriteObjectKeys<Key>{parents.get_data(), map.object_indices.get_data(),
                                                                 run_keys.get_data(), keys.get_data()});
  return {std::move(map), std::move(keys)};
}

/// Groups the runs of `mask` and `run_breaks` by `keys`, of which at most `max_key_count` are distinct.
template <class Executor, class Keys>
KeyedLabelMap group_runs_by_key(const BitMask& mask, const BitMask& run_breaks, const Keys& keys,
                                size_t max_key_count = max_pixels) {
  Backend& backend = mask.get_backend();
  LabelMap map{mask, run_breaks ? run_breaks : BitMask::make_zeros(backend, mask.get_size())};
  extract_runs<Executor>(map);
  const size_t run_count = map.runs.get_size();
  Array<uint64_t> run_keys(backend, run_count);
  Executor::run_functor(run_count, ReadRunKeys<Keys>{keys, map.runs.get_data(), run_keys.get_data()});

  Array<uint32_t> slots(backend, std::min<size_t>(2 * std::min(run_count, max_key_count) + 1, UINT32_MAX));
  backend.fill_memory(slots.get_data(), 0xFF, slots.get_byte_count());
  Array<uint32_t> links(backend, run_count);
  Executor::run_functor(
      run_count, InsertRunKey{{run_keys.get_data(), slots.get_data(), uint32_t(slots.get_size())}, links.get_data()});
  Executor::run_functor(run_count, LinkToFirstRun{slots.get_data(), links.get_data()});
  return number_keyed_sets<Executor>(std::move(map), links, run_keys);
}

/// Groups the pixels of `valid` by their keys, except those with `background_key`.
template <class Executor, class Keys>
KeyedLabelMap group_pixels_by_key(Backend& backend, Size size, const Keys& keys, uint64_t background_key,
                                  const BitMask& valid, size_t max_key_count = max_pixels) {
  using Bounds = FindRunBounds<Keys>;
  BitMask mask(backend, size);
  BitMask run_breaks(backend, size);
  Executor::run_functor(Size{size.get_pitch() / Bounds::pixel_count, size.height},
                        Bounds{keys, background_key, valid.get_view(), mask.get_view(), run_breaks.get_view()});
  return group_runs_by_key<Executor>(mask, run_breaks, keys, max_key_count);
}

template <class Executor>
KeyedLabelMap label_pixel_values(std::span<const AnyImage> channels, const BitMask& valid, float background) {
  return std::visit(
      [&]<class T>(const Image<T>& first) {
        PixelValueKeys<T> keys{{}, int(channels.size())};
        for (size_t i = 0; i < channels.size(); ++i) keys.channels[i] = std::get<Image<T>>(channels[i]).get_view();
        if constexpr (std::is_floating_point_v<T>) {
          return group_pixels_by_key<Executor>(first.get_backend(), first.get_size(), keys,
                                               bit_cast<uint32_t>(background + 0.F), valid);
        } else {
          const size_t value_count = size_t{1} << (8 * sizeof(T) * channels.size());
          return group_pixels_by_key<Executor>(first.get_backend(), first.get_size(), keys, uint64_t(background), valid,
                                               value_count);
        }
      },
      channels.front());
}

template <class Executor>
KeyedLabelMap intersect_label_maps(const LabelMap& first, const LabelMap& second) {
  BitMask run_breaks = first.run_breaks ? first.run_breaks : second.run_breaks;
  if (first.run_breaks && second.run_breaks) run_breaks = first.run_breaks | second.run_breaks;
  return group_runs_by_key<Executor>(first.mask & second.mask, run_breaks,
                                     ObjectPairKeys{make_object_keys(first), make_object_keys(second)});
}

template <class Executor>
KeyedLabelMap overlay_label_maps(const LabelMap& first, const LabelMap& second, const Array<uint32_t>& second_keys,
                                 const BitMask& mask) {
  const StackedObjectKeys keys{make_object_keys(first), make_object_keys(second), second_keys.get_data()};
  BitMask run_breaks(mask.get_backend(), mask.get_size());
  Executor::run_functor(mask.get_size().get_size_in_words(),
                        FindStackedRunBreaks{keys, mask.get_view(), run_breaks.get_view()});
  return group_runs_by_key<Executor>(mask, run_breaks, keys, size_t{first.count} + second.count);
}

template <class Executor>
KeyedLabelMap label_object_parts(const LabelMap& map, Connectivity connectivity) {
  Array<uint32_t> parents(map.mask.get_backend(), map.runs.get_size());
  for (const bool is_first_pass : {true, false}) {
    Executor::run_functor(parents.get_size(), LinkObjectRuns{make_run_index(map),
                                                             map.runs.get_data(),
                                                             map.object_indices.get_data(),
                                                             connectivity,
                                                             {parents.get_data()},
                                                             is_first_pass});
  }
  LabelMap parts = map;
  parts.connectivity = connectivity;
  return number_keyed_sets<Executor>(std::move(parts), parents, map.object_indices);
}

/// The index of each pixel's nearest object within `max_distance`. `column_distances` are those to `map.mask`.
template <class Executor>
Image<uint32_t> find_nearest_objects(const LabelMap& map, const Image<uint16_t>& column_distances, double max_distance,
                                     double aspect) {
  Backend& backend = map.mask.get_backend();
  const Size size = map.mask.get_size();
  const int pack_count = divide_rounding_up(size.width, NearestColumnSearch::pack_width);
  Image<int> pack_columns(backend, {pack_count, size.height});
  // The margin includes a pixel at exactly `max_distance`, even if `aspect` was rounded.
  const double limit = std::min<double>(max_distance, distance_limit - 1) * (1 + 1e-12) + 1e-12;
  const int max_dy = int(std::min<double>(limit / aspect, distance_limit - 1));
  const NearestColumnSearch search{
      column_distances.get_view(), pack_columns.get_view(), aspect * aspect, limit * limit, int(limit), max_dy};
  for (int stride = int(std::bit_floor(unsigned(pack_count - 1))); stride > 0; stride /= 2) {
    Executor::run_functor(Size{divide_rounding_up(pack_count - stride, 2 * stride), size.height},
                          FindPackColumns{search, stride});
  }
  Image<uint32_t> nearest_objects(backend, size);
  Executor::run_functor(pack_columns.get_size(),
                        WriteNearestObjects{search, make_object_keys(map), nearest_objects.get_view()});
  return nearest_objects;
}

}  // namespace limen
