#include "app/tuning/performance.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>

#include "gpu/dispatch/cpu_backend.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

size_t get_image_bytes(const AnyImage& image) {
  return image.get_size().get_area() * std::visit([]<class T>(const Image<T>&) { return sizeof(T); }, image);
}

size_t get_source_bytes(const StepResult& result) {
  return result.source.channels.size() * get_image_bytes(result.source.channels.front());
}

/// Appends a host copy of each layer's mask to `masks`.
double time_recipe(const Evaluation& evaluation, Backend& backend, const std::function<void()>& checkpoint,
                   std::vector<BitMask>& masks) {
  constexpr size_t max_run_count = 7;
  constexpr double max_total_milliseconds = 2000;
  const StepResult& input = evaluation.layers.front().results.front();
  const std::vector planes{input.source.transfer_to_backend(backend)};
  const EvaluationRequest request{.image = std::make_shared<const MemoryImage>(planes, 1, input.get_scale()),
                                  .recipe = evaluation.request.recipe,
                                  .channel = evaluation.request.channel};
  const auto run_recipe = [&] {
    Evaluation result = Evaluator(make_fixed_backend_settings(backend)).evaluate_plane(request);
    for (const LayerResult& layer : result.layers) {
      if (const Mask& mask = layer.get_last_result().mask) mask.get_label_map();
    }
    return result;
  };
  // This run is also the warm-up.
  for (const LayerResult& layer : run_recipe().layers) {
    if (const Mask& mask = layer.get_last_result().mask)
      masks.push_back(mask.get_bits().transfer_to_backend(get_cpu_backend()));
  }
  std::vector<double> times;
  while (times.size() < max_run_count && std::reduce(times.begin(), times.end()) < max_total_milliseconds) {
    checkpoint();
    const auto start_time = std::chrono::steady_clock::now();
    run_recipe();
    times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_time).count());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace

size_t estimate_step_traffic(const Step& step, const StepResult& before, const StepResult& after) {
  const Family family = get_step_family(step);
  const size_t mask_bytes = after.gray.get_size().get_word_count() * sizeof(uint64_t);
  switch (family) {
    case Family::geometry: return 2 * get_source_bytes(after);
    case Family::region: return mask_bytes;
    case Family::channel:
      return after.find_channel_number() ? 0 : get_source_bytes(after) + after.gray.get_byte_count();
    case Family::prepare: return before.gray.get_byte_count() + after.gray.get_byte_count();
    case Family::colour: return get_source_bytes(after) + mask_bytes;
    default: return (before.mask ? mask_bytes : before.gray.get_byte_count()) + mask_bytes;
  }
}

BackendComparison compare_backends(const Evaluation& evaluation, const std::function<void()>& checkpoint) {
  const auto time_backend = [&](BackendChoice choice, std::vector<BitMask>& masks) -> BackendTime {
    try {
      return {time_recipe(evaluation, choose_backend(choice), checkpoint, masks)};
    } catch (const Error& error) {
      return {0, error.what()};
    }
  };
  std::vector<BitMask> cpu_masks;
  std::vector<BitMask> cuda_masks;
  BackendComparison comparison{time_backend(BackendChoice::cpu, cpu_masks),
                               time_backend(BackendChoice::cuda, cuda_masks)};
  comparison.are_masks_identical = comparison.cpu.error.empty() && comparison.cuda.error.empty() &&
                                   std::ranges::equal(cpu_masks, cuda_masks, [](const BitMask& a, const BitMask& b) {
                                     return count_set_pixels((a - b) | (b - a)) == 0;
                                   });
  return comparison;
}

}  // namespace limen
