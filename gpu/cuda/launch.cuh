#pragma once

#include "gpu/core/portable.hpp"
#include "gpu/cuda/runtime.hpp"

namespace limen::cuda {

inline constexpr int warp_size = 32;
inline constexpr int block_threads = 256;
inline constexpr unsigned full_warp_mask = ~0U;

struct LaunchConfig {
  dim3 blocks;
  dim3 threads;
  size_t shared_bytes = 0;

  /// Enough blocks for one thread per item.
  static LaunchConfig make_for_items(size_t item_count, unsigned threads = block_threads) {
    return {unsigned(divide_rounding_up(item_count, threads)), threads};
  }
};

/// A kernel must opt in to more than 48 KB, including static variables. Always sets the same limit, because all host
/// threads share the attribute.
void allow_shared_memory(auto* kernel, size_t bytes) {
  constexpr int static_shared_bytes = 2048;
  if (bytes <= 48 * 1024 - static_shared_bytes) return;
  check_status(cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel), cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    get_device_limits().shared_bytes - static_shared_bytes),
               "reserve shared memory");
}

/// The number of blocks of `kernel` that the device can execute concurrently.
int get_resident_block_count(auto* kernel, int threads, size_t shared_bytes) {
  allow_shared_memory(kernel, shared_bytes);
  int blocks = 0;
  check_status(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, reinterpret_cast<const void*>(kernel), threads,
                                                             shared_bytes),
               "size a kernel");
  return blocks * get_device_limits().multiprocessor_count;
}

/// All kernel launches go through this function. An empty grid is a no-op.
template <class... Parameters>
void launch_kernel(void (*kernel)(Parameters...), LaunchConfig config, std::type_identity_t<Parameters>... arguments) {
  static_assert((KernelArgument<Parameters> && ...),
                "kernel parameters must be trivially copyable and non-polymorphic");
  if (config.blocks.x == 0 || config.blocks.y == 0) return;
  allow_shared_memory(kernel, config.shared_bytes);
  kernel<<<config.blocks, config.threads, config.shared_bytes, get_stream()>>>(arguments...);
  check_status(cudaGetLastError(), "launch a kernel");
}

__device__ inline uint32_t get_thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

/// The block's dynamic shared memory.
template <class T>
__device__ T* get_shared_memory() {
  extern __shared__ __align__(16) unsigned char dynamic_shared[];
  return reinterpret_cast<T*>(dynamic_shared);
}

}  // namespace limen::cuda
