#include "bench/compute/timing.hpp"

#include <algorithm>
#include <chrono>
#include <vector>

#include "gpu/ops/pixel_ops.hpp"
#if LIMEN_HAS_CUDA
#include "gpu/cuda/runtime.hpp"
#endif

namespace limen::bench {
namespace {

using Clock = std::chrono::steady_clock;

double time_single_run(const std::function<void()>& run_workload, [[maybe_unused]] Backend& backend) {
#if LIMEN_HAS_CUDA
  if (!backend.is_host()) {
    static std::array<cudaEvent_t, 2> events{};
    for (cudaEvent_t& event : events) {
      if (event == nullptr) cuda::check_status(cudaEventCreate(&event), "make an event");
    }
    cudaEventRecord(events[0], cuda::get_stream());
    run_workload();
    cudaEventRecord(events[1], cuda::get_stream());
    backend.synchronize_stream();
    float milliseconds = 0;
    cuda::check_status(cudaEventElapsedTime(&milliseconds, events[0], events[1]), "read a time");
    return milliseconds;
  }
#endif
  const auto start = Clock::now();
  run_workload();
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

}  // namespace

double measure_median_milliseconds(const std::function<void()>& run_workload, Backend& backend, double seconds) {
  time_single_run(run_workload, backend);
  std::vector<double> times;
  const auto end = Clock::now() + std::chrono::duration<double>(seconds);
  while (times.empty() || Clock::now() < end) times.push_back(time_single_run(run_workload, backend));
  std::ranges::sort(times);
  return times[times.size() / 2];
}

double measure_memory_bandwidth(Backend& backend) {
  const auto image = Image<float>::make_zeros(backend, {8192, 8192});
  const double time =
      measure_median_milliseconds([&] { backend.get_pixel_ops().apply_unary_op(image, InvertValue{}); }, backend, 0.2);
  return double(2 * image.get_size().get_area() * sizeof(float)) / time;
}

}  // namespace limen::bench
