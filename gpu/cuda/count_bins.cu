#include <algorithm>
#include <chrono>

#include "gpu/cuda/launch.cuh"
#include "gpu/cuda/packs.cuh"
#include "gpu/cuda/primitives.hpp"
#include "gpu/kernels/numeric/atomics.hpp"

namespace limen::cuda {
namespace {

constexpr int thread_count = 1024;
/// Downloading all 65,536 bins takes half as long as counting, and most cameras use only this many.
constexpr uint32_t default_download_bins = 4096;

/// Counting 8-bit pixels is so fast that clearing the counts, downloading them and synchronising the stream would add
/// 50%. Instead, the last block that adds to a bin writes it directly to pinned host memory and zeroes it for the next
/// image.
struct ByteCounts {
  /// A sentinel: greater than the pixel count of any image.
  static constexpr uint32_t pending = ~0U;

  /// The upper 32 bits count the blocks that have added to the bin.
  uint64_t* on_device;
  uint32_t* on_host;
};

/// One instance per host thread, because each thread has its own stream.
class ByteCountsOwner {
 public:
  ByteCountsOwner() {
    check_status(cudaMalloc(&counts_.on_device, 256 * sizeof(uint64_t)), "allocate memory");
    check_status(cudaMemsetAsync(counts_.on_device, 0, 256 * sizeof(uint64_t), get_stream()), "clear memory");
    check_status(cudaMallocHost(&counts_.on_host, 256 * sizeof(uint32_t)), "allocate a transfer buffer");
  }
  ByteCountsOwner(const ByteCountsOwner&) = delete;
  ByteCountsOwner& operator=(const ByteCountsOwner&) = delete;
  ~ByteCountsOwner() {
    cudaFree(counts_.on_device);
    cudaFreeHost(counts_.on_host);
  }

  const ByteCounts& get_view() const { return counts_; }

 private:
  ByteCounts counts_{};
};

/// Each lane of a warp has its own copy of every counter in its own bank, which avoids bank conflicts.
__global__ void __launch_bounds__(thread_count) count_bytes_kernel(PackedImage<uint8_t> image, ByteCounts counts) {
  __shared__ uint32_t counters[256][warp_size];
  const unsigned lane = threadIdx.x % warp_size;
  for (unsigned bin = threadIdx.x / warp_size; bin < 256; bin += thread_count / warp_size) counters[bin][lane] = 0;
  __syncthreads();
  image.visit_thread_pixels([&](uint8_t pixel) { atomicAdd(&counters[pixel][lane], 1); });
  __syncthreads();
  if (threadIdx.x >= 256) return;
  uint32_t sum = 0;
  for (int copy = 0; copy < warp_size; ++copy) sum += counters[threadIdx.x][(copy + lane) % warp_size];
  const uint64_t previous = add_to_atomic(counts.on_device[threadIdx.x], uint64_t{1} << 32 | sum);
  if (previous >> 32 == gridDim.x - 1) {
    counts.on_device[threadIdx.x] = 0;
    store_atomic(counts.on_host[threadIdx.x], uint32_t(previous) + sum);
  }
}

/// Shared memory holds one slice of the bins. A block reads its pixels again for each further non-empty slice, so
/// 12-bit data takes one pass. If a bin beyond `default_download_bins` is non-empty, `counts[-1]` receives the number
/// of bins to download.
template <class T>
__global__ void __launch_bounds__(thread_count)
    count_slices_kernel(PackedImage<T> image, Binning binning, uint32_t slice_bins, uint32_t* counts) {
  uint32_t* counters = get_shared_memory<uint32_t>();
  __shared__ uint32_t next_slice;
  constexpr uint32_t no_slice = ~0U;
  for (uint32_t first = 0; first != no_slice;) {
    for (uint32_t bin = threadIdx.x; bin < slice_bins; bin += thread_count) counters[bin] = 0;
    if (threadIdx.x == 0) next_slice = no_slice;
    __syncthreads();

    // Bins below the slice wrap around to large offsets, and so are never the minimum.
    uint32_t next_bin_offset = no_slice;
    image.visit_thread_pixels([&](T pixel) {
      const uint32_t bin = uint32_t(binning(pixel)) - first;
      if (bin < slice_bins) atomicAdd(&counters[bin], 1);
      next_bin_offset = min_value(next_bin_offset, bin - slice_bins);
    });
    if (int(next_bin_offset) >= 0) atomicMin(&next_slice, first + slice_bins + next_bin_offset);
    __syncthreads();

    uint32_t occupied_end = 0;
    for (uint32_t bin = threadIdx.x; bin < slice_bins; bin += thread_count) {
      if (counters[bin] == 0) continue;
      atomicAdd(&counts[first + bin], counters[bin]);
      occupied_end = first + bin + 1;
    }
    if (occupied_end > default_download_bins) atomicMax(&counts[-1], occupied_end);
    first = next_slice;
    __syncthreads();
  }
}

template <class T>
unsigned get_block_count(const PackedImage<T>& packed) {
  return std::min<unsigned>(divide_rounding_up(packed.get_pack_count(), 4 * thread_count),
                            get_device_limits().multiprocessor_count);
}

std::vector<uint32_t> count_image_bins(const Image<uint8_t>& image, ConstBitMaskView valid, Binning /*binning*/) {
  thread_local const ByteCountsOwner counts;
  const PackedImage<uint8_t> packed{image.get_view(), valid};
  const std::span host_counts(counts.get_view().on_host, 256);
  std::ranges::fill(host_counts, ByteCounts::pending);
  launch_kernel(count_bytes_kernel, {get_block_count(packed), thread_count}, packed, counts.get_view());
  // Only the stream reports a kernel fault, so synchronise it if the counts are still pending at the deadline.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
  const auto is_pending = [](const uint32_t& bin) { return load_atomic(bin) == ByteCounts::pending; };
  while (std::ranges::any_of(host_counts, is_pending)) {
    if (std::chrono::steady_clock::now() < deadline) continue;
    image.get_backend().synchronize_stream();
    break;
  }
  return {host_counts.begin(), host_counts.end()};
}

template <class T>
std::vector<uint32_t> count_image_bins(const Image<T>& image, ConstBitMaskView valid, Binning binning) {
  const int bin_count = binning.get_bin_count<T>();
  auto memory = Array<uint32_t>::make_zeros(image.get_backend(), 1 + bin_count);
  const PackedImage<T> packed{image.get_view(), valid};
  const uint32_t slice_bins = std::min({bin_count, 32768, get_device_limits().shared_bytes / 4 - 1024});
  launch_kernel(count_slices_kernel<T>, {get_block_count(packed), thread_count, slice_bins * sizeof(uint32_t)}, packed,
                binning, slice_bins, memory.get_data() + 1);
  std::vector<uint32_t> host(1 + std::min<uint32_t>(bin_count, default_download_bins));
  image.get_backend().download_bytes(host.data(), memory.get_data(), host.size() * sizeof(uint32_t));
  if (host[0] != 0) {
    host.resize(1 + host[0]);
    image.get_backend().download_bytes(host.data(), memory.get_data(), host.size() * sizeof(uint32_t));
  }
  host.erase(host.begin());
  return host;
}

}  // namespace

std::vector<uint32_t> WindowOpsImpl::count_bins(const AnyImage& image, const BitMask& valid, Binning binning) {
  return std::visit([&](const auto& typed) { return count_image_bins(typed, valid.get_view(), binning); }, image);
}

}  // namespace limen::cuda
