#pragma once

#include "gpu/kernels/object/colocalisation_sums.hpp"
#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {

/// One object that covers the plane. It has only what Executor::accumulate_runs() reads.
template <class Executor>
LabelMap make_plane_object(const BitMask& size_reference) {
  Backend& backend = size_reference.get_backend();
  const Size size = size_reference.get_size();
  LabelMap plane{.mask = size_reference,
                 .count = 1,
                 .runs = Array<Run>(backend, size.get_word_count()),
                 .object_indices = Array<uint32_t>::make_zeros(backend, size.get_word_count())};
  Executor::run_functor(size.get_size_in_words(), WriteWordRuns{size, plane.runs.get_data()});
  return plane;
}

/// See ObjectOps::measure_colocalisation().
template <class Executor>
Array<Colocalisation> colocalise_objects(const LabelMap& objects, const MaskedChannel& first,
                                         const MaskedChannel& second, const BitMask& valid) {
  const bool has_same_type = first.image.index() == second.image.index();
  const AnyImage first_image = has_same_type ? first.image : convert_to_float(first.image);
  const AnyImage second_image = has_same_type ? second.image : convert_to_float(second.image);
  const Array<ChannelPairSums> sums = std::visit(
      [&]<class T>(const Image<T>& image) {
        RunChannelPairSums<T> functor{objects.runs.get_data(),
                                      objects.object_indices.get_data(),
                                      {image.get_view(), std::get<Image<T>>(second_image).get_view()},
                                      {first.mask.get_view(), second.mask.get_view()},
                                      valid.get_view(),
                                      nullptr};
        const auto first_pass = Executor::template accumulate_runs<ChannelPairSums>(objects, functor);
        functor.first_pass = first_pass.get_data();
        return std::is_floating_point_v<T> ? Executor::template accumulate_runs<ChannelPairSums>(objects, functor)
                                           : first_pass;
      },
      first_image);
  Array<Colocalisation> results(objects.mask.get_backend(), objects.count);
  Executor::run_functor(
      objects.count,
      ComputeColocalisation{
          sums.get_data(), first_image.is_float(), {first.value_offset, second.value_offset}, results.get_data()});
  return results;
}

}  // namespace limen
