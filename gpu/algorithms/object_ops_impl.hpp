#pragma once

#include "gpu/algorithms/colocalising.hpp"
#include "gpu/algorithms/measuring.hpp"
#include "gpu/algorithms/pixel_spans.hpp"
#include "gpu/algorithms/relabelling.hpp"
#include "gpu/algorithms/run_overlay.hpp"
#include "gpu/algorithms/seeded_growth.hpp"
#include "gpu/algorithms/spot_labelling.hpp"
#include "gpu/algorithms/watershed_lines.hpp"
#include "gpu/ops/object_ops.hpp"

namespace limen {

/// Implements ObjectOps for any back end, given its Executor (cpu/executor.hpp or cuda/executor.cuh).
template <class Executor, Image<uint16_t> (&ComputeColumnDistances)(const BitMask&)>
class ObjectOpsImpl final : public ObjectOps {
 public:
  LabelMap label_objects(const BitMask& mask, Connectivity connectivity) override {
    return label_connected_components<Executor>(mask, connectivity);
  }

  Image<uint32_t> make_label_image(const LabelMap& objects) override {
    Image<uint32_t> labels(objects.mask.get_backend(), objects.mask.get_size());
    Executor::write_labels(objects, labels.get_view());
    return labels;
  }

  Image<uint32_t> sample_labels(const LabelMap& objects, const Viewport& viewport) override {
    Backend& backend = objects.mask.get_backend();
    const Array<PixelSpan> spans = compute_pixel_spans(backend, viewport, objects.mask.get_size());
    Image<uint32_t> samples(backend, viewport.samples);
    Executor::run_functor(viewport.samples,
                          SampleLabels{make_run_index(objects), objects.object_indices.get_data(), spans.get_data(),
                                       spans.get_data() + viewport.samples.width, samples.get_view()});
    return samples;
  }

  std::vector<Array<double>> measure_objects(const LabelMap& objects, const MultiChannelImage& source,
                                             const PixelSize& scale,
                                             std::span<const MeasureRequest> requests) override {
    ObjectMeasurer<Executor> measurer(objects, source, scale);
    std::vector<Array<double>> columns;
    for (const MeasureRequest& request : requests) columns.push_back(measurer.compute_measure(request));
    return columns;
  }

  Array<Colocalisation> measure_colocalisation(const LabelMap* objects, const MaskedChannel& first,
                                               const MaskedChannel& second, const BitMask& valid) override {
    return colocalise_objects<Executor>(objects ? *objects : make_plane_object<Executor>(first.mask), first, second,
                                        valid);
  }

  BitMask select_seeded_objects(const LabelMap& objects, const BitMask& seeds) override {
    auto flags = Array<uint32_t>::make_zeros(seeds.get_backend(), objects.count);
    Executor::run_functor(objects.runs.get_size(),
                          FlagSeededObjects{objects.runs.get_data(), objects.object_indices.get_data(),
                                            seeds.get_view(), flags.get_data()});
    return make_flagged_object_mask<Executor>(objects, flags);
  }

  BitMask reconstruct_from_seeds(const BitMask& mask, Connectivity connectivity, const BitMask& seeds) override {
    if constexpr (requires { Executor::flood_fill_mask; }) {
      if (BitMask flooded = Executor::flood_fill_mask(mask, connectivity, seeds)) return flooded;
    }
    return select_seeded_objects(label_objects(mask, connectivity), seeds);
  }

  BitMask select_objects_in_range(const LabelMap& objects, const Array<double>& values, double low,
                                  double high) override {
    Array<uint32_t> flags(values.get_backend(), objects.count);
    Executor::run_functor(objects.count, FlagObjectsInRange{values.get_data(), low, high, flags.get_data()});
    return make_flagged_object_mask<Executor>(objects, flags);
  }

  KeyedLabelMap label_values(std::span<const AnyImage> channels, const BitMask& valid, float background) override {
    return label_pixel_values<Executor>(channels, valid, background);
  }

  KeyedLabelMap intersect_labels(const LabelMap& first, const LabelMap& second) override {
    return intersect_label_maps<Executor>(first, second);
  }

  BitMask make_run_mask(Size size, const Array<Run>& runs) override { return draw_runs<Executor>(size, runs, false); }

  KeyedLabelMap overlay_runs(const LabelMap& map, const BitMask& kept, const Array<Run>& runs,
                             const Array<uint32_t>& run_keys) override {
    return overlay_keyed_runs<Executor>(map, kept, runs, run_keys);
  }

  KeyedLabelMap overlay_labels(const LabelMap& first, const LabelMap& second, const Array<uint32_t>& second_keys,
                               const BitMask& mask) override {
    return overlay_label_maps<Executor>(first, second, second_keys, mask);
  }

  KeyedLabelMap crop_labels(const LabelMap& map, const BitMask& crop_mask) override {
    return group_runs_by_key<Executor>(map.mask & crop_mask, map.run_breaks, make_object_keys(map), map.count);
  }

  KeyedLabelMap label_parts(const LabelMap& map, Connectivity connectivity) override {
    return label_object_parts<Executor>(map, connectivity);
  }

  KeyedLabelMap expand_labels(const LabelMap& map, const BitMask& allowed, double max_distance,
                              double aspect) override {
    const Image<uint32_t> nearest =
        find_nearest_objects<Executor>(map, ComputeColumnDistances(~map.mask), max_distance, aspect);
    return group_pixels_by_key<Executor>(nearest.get_backend(), nearest.get_size(),
                                         PixelValueKeys<uint32_t>{{nearest.get_view()}, 1},
                                         WriteNearestObjects::no_object, allowed, map.count);
  }

  KeyedLabelMap grow_labels(const LabelMap& map, const BitMask& mask, const GrowthSettings& settings) override {
    return grow_seeds<Executor>(map, mask, settings);
  }

  BitMask compute_watershed_lines(const BitMask& mask, const Image<float>& heights, float depth) override {
    return find_watershed_lines<Executor>(mask, heights, depth);
  }

  LabelMap label_spots(const AnyImage& image, const BitMask& valid, const Image<float>& blurred,
                       const Image<float>& response, const SpotCriteria& criteria) override {
    return label_spot_basins<Executor>(image, valid, blurred, response, criteria);
  }
};

}  // namespace limen
