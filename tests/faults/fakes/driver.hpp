#pragma once

#include "gpu/cuda/driver.hpp"

namespace limen::faults {

/// Returns a driver whose device runs the CPU implementation and fails while a Fault is active.
cuda::Driver& get_fake_driver();

}  // namespace limen::faults
