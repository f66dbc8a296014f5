#pragma once

#include <functional>

#include "gpu/core/backend.hpp"

namespace limen::bench {

/// The median run time after a warm-up, sampled for about `seconds`. On CUDA it is measured between two events, so it
/// includes kernel launches and host work, but not the final synchronization.
double measure_median_milliseconds(const std::function<void()>& run_workload, Backend& backend, double seconds);

/// Bytes read plus written per millisecond, measured by inverting an image larger than any cache.
double measure_memory_bandwidth(Backend& backend);

}  // namespace limen::bench
