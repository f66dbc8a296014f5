// CUB is header-only, so gpu_peers.py loads this wrapper library.

#include <cstdint>
#include <cub/device/device_histogram.cuh>

/// If `scratch` is null, only writes the required size to `*scratch_bytes`.
extern "C" int compute_cub_histogram(void* scratch, size_t* scratch_bytes, const void* pixels, int pixel_bytes,
                                     int64_t count, int* counts) {
  const int bin_count = 1 << (8 * pixel_bytes);
  const auto compute_histogram = [&](const auto* typed) {
    return cub::DeviceHistogram::HistogramEven(scratch, *scratch_bytes, typed, counts, bin_count + 1, 0, bin_count,
                                               count);
  };
  return pixel_bytes == 1 ? compute_histogram(static_cast<const uint8_t*>(pixels))
                          : compute_histogram(static_cast<const uint16_t*>(pixels));
}
