#pragma once

#include <algorithm>
#include <map>
#include <numeric>

#include "gpu/algorithms/labelling.hpp"
#include "gpu/core/multi_channel_image.hpp"
#include "gpu/kernels/object/measures.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {

/// Measures objects. Each pass over the runs executes when a measure first needs it, and its result is cached.
template <class Executor>
class ObjectMeasurer {
 public:
  ObjectMeasurer(const LabelMap& objects, const MultiChannelImage& source, const PixelSize& scale)
      : objects_(objects), source_(source), scale_(scale) {}

  Array<double> compute_measure(MeasureRequest request) {
    Array<double> values(get_backend(), objects_.count);
    const Measure measure = request.measure;
    if (is_intensity(measure)) {
      const bool is_float = source_.channels[request.channel].is_float() || has_no_data(request.channel);
      Executor::run_functor(objects_.count,
                            IntensityMeasure{measure, is_float, get_intensities(request.channel), values.get_data()});
      return values;
    }
    const MeasurePass pass = get_measure_info(measure).pass;
    Executor::run_functor(objects_.count,
                          ShapeMeasure{measure, scale_.width, scale_.height, get_extents(),
                                       pass == MeasurePass::moments ? get_moments() : nullptr,
                                       pass == MeasurePass::intercepts ? get_intercepts() : nullptr,
                                       pass == MeasurePass::hull ? get_hulls() : nullptr, values.get_data()});
    return values;
  }

 private:
  Backend& get_backend() const { return objects_.mask.get_backend(); }
  const Run* get_runs() const { return objects_.runs.get_data(); }
  const uint32_t* get_object_indices() const { return objects_.object_indices.get_data(); }

  template <class Accumulator, class Functor>
  const Accumulator* get_cached_sums(Array<Accumulator>& sums, const Functor& compute_run_sums) {
    if (!sums) sums = Executor::template accumulate_runs<Accumulator>(objects_, compute_run_sums);
    return sums.get_data();
  }

  const ObjectExtents* get_extents() { return get_cached_sums(extents_, RunExtents{get_runs()}); }
  const SecondMoments* get_moments() {
    return get_cached_sums(moments_, RunSecondMoments{get_runs(), get_object_indices(), get_extents()});
  }
  const InterceptCounts* get_intercepts() {
    return dispatch_run_functor(RunIntercepts{make_run_index(objects_), get_runs(), get_object_indices()},
                                [&](const auto& functor) { return get_cached_sums(intercepts_, functor); });
  }

  bool has_no_data(int channel) const { return !source_.channel_valid.empty() && source_.channel_valid[channel]; }

  /// The channel's no-data pixels become NaN, which the sums skip.
  AnyImage mask_no_data(int channel) const {
    const AnyImage& image = source_.channels[channel];
    if (!has_no_data(channel)) return image;
    return get_backend().get_pixel_ops().replace_outside_mask(convert_to_float(image), source_.channel_valid[channel],
                                                              NAN);
  }

  const IntensitySums* get_intensities(int channel) {
    if (intensities_[channel]) return intensities_[channel].get_data();
    return std::visit(
        [&]<class T>(const Image<T>& image) {
          RunIntensities<T> functor{get_runs(), get_object_indices(), image.get_view(), nullptr};
          Array<IntensitySums> first_pass;
          if (std::is_floating_point_v<T>) functor.first_pass = get_cached_sums(first_pass, functor);
          return get_cached_sums(intensities_[channel], functor);
        },
        mask_no_data(channel));
  }

  const HullMeasures* get_hulls() {
    if (hulls_) return hulls_.get_data();
    hulls_ = Array<HullMeasures>(get_backend(), objects_.count);
    // A connected object has a run in each row of its box. Scattered parts could need a slot per row for each object,
    // so those are measured in batches of bounded memory.
    constexpr uint32_t max_slot_count = 1 << 24;
    const uint32_t batch_size =
        objects_.run_breaks ? max_slot_count / (objects_.mask.get_size().height + 1) : UINT32_MAX;
    const bool fits_one_batch =
        objects_.count <= batch_size || count_hull_slots() <= max_slot_count + objects_.runs.get_size();
    for (uint32_t first = 0, count = 0; first < objects_.count; first += count) {
      count = std::min(objects_.count - first, fits_one_batch ? UINT32_MAX : batch_size);
      measure_hulls(first, count);
    }
    return hulls_.get_data();
  }

  size_t count_hull_slots() {
    Array<uint32_t> slot_counts(get_backend(), objects_.count);
    Executor::run_functor(objects_.count, CountHullSlots{get_extents(), slot_counts.get_data()});
    const std::vector<uint32_t> counts = slot_counts.copy_to_vector();
    return std::accumulate(counts.begin(), counts.end(), size_t{0});
  }

  void measure_hulls(uint32_t first_object, uint32_t object_count) {
    Array<uint32_t> first_slots(get_backend(), object_count);
    Executor::run_functor(object_count, CountHullSlots{get_extents() + first_object, first_slots.get_data()});
    const size_t slot_count = Executor::compute_exclusive_scan(first_slots);
    auto vertices = Array<HullVertex>::make_zeros(get_backend(), 2 * slot_count);
    const HullSides sides{get_extents() + first_object, first_slots.get_data(), vertices.get_data(),
                          vertices.get_data() + slot_count};
    const auto run_count = uint32_t(objects_.runs.get_size());
    Executor::run_functor(run_count,
                          AddRunToHull{get_runs(), get_object_indices(), run_count, first_object, object_count, sides});
    Executor::run_functor(object_count,
                          MeasureHull{sides, scale_.width, scale_.height, hulls_.get_data() + first_object});
  }

  const LabelMap& objects_;
  const MultiChannelImage& source_;
  const PixelSize& scale_;
  Array<ObjectExtents> extents_;
  Array<SecondMoments> moments_;
  Array<InterceptCounts> intercepts_;
  Array<HullMeasures> hulls_;
  std::map<int, Array<IntensitySums>> intensities_;
};

}  // namespace limen
