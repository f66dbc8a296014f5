#pragma once

#include <atomic>
#include <functional>

#include "gpu/cpu/resource_limits.hpp"
#include "gpu/dispatch/backends.hpp"

namespace limen::batch {

/// Selects the back end for a batch's files. Thread-safe.
class BackendSelector {
 public:
  using Chooser = std::function<Backend&(BackendChoice)>;

  /// Throws DeviceError if `choice` is CUDA and CUDA is unavailable.
  explicit BackendSelector(BackendChoice choice, Chooser chooser = choose_backend)
      : chooser_(std::move(chooser)),
        selected_backend_(choice == BackendChoice::automatic ? nullptr : &chooser_(choice)) {}

  /// Initializes CUDA only when `remaining_pixel_count`, an estimate, justifies its start-up time.
  Backend& select_backend(double remaining_pixel_count) {
    const auto core_count = double(cpu::get_resource_limits().core_count);
    if (Backend* expected = nullptr;
        !selected_backend_ && remaining_pixel_count >= min_cuda_pixels_per_core * core_count) {
      selected_backend_.compare_exchange_strong(expected, &chooser_(BackendChoice::automatic));
    }
    return selected_backend_ ? *selected_backend_ : get_cpu_backend();
  }

  /// Uses the CPU for the rest of the batch. Returns true for the first caller only.
  bool switch_to_cpu() { return selected_backend_.exchange(&get_cpu_backend()) != &get_cpu_backend(); }

 private:
  /// Below this, the CPU finishes in about CUDA's start-up time.
  static constexpr double min_cuda_pixels_per_core = 32e6;

  Chooser chooser_;
  std::atomic<Backend*> selected_backend_;
};

}  // namespace limen::batch
