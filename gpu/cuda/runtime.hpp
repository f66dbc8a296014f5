#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "gpu/core/error.hpp"

namespace limen::cuda {

/// Each host thread has its own stream, so the window can draw while a worker computes.
inline cudaStream_t get_stream() { return cudaStreamPerThread; }

/// Throws a DeviceError if `status` is a failure, after clearing the error so that CUDA stays usable if it is
/// recoverable.
inline void check_status(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw DeviceError(std::string("CUDA could not ") + action + ": " + cudaGetErrorString(status));
}

struct DeviceLimits {
  int multiprocessor_count;
  /// The maximum shared memory per block, with opt-in.
  int shared_bytes;
  size_t memory_bytes;
};

const DeviceLimits& get_device_limits();

}  // namespace limen::cuda
