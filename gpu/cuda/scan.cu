#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_scan.cuh>

#include "gpu/cuda/executor.cuh"

namespace limen::cuda {
namespace {

/// The array with `total` as one more element. An exclusive sum ignores the last input, and writes the total there.
struct ExtendedArray {
  uint32_t* data;
  uint32_t count;
  uint32_t* total;

  __host__ __device__ uint32_t& operator()(uint32_t index) const { return index < count ? data[index] : *total; }
};

}  // namespace

uint32_t compute_exclusive_scan(Array<uint32_t>& array) {
  if (array.get_size() == 0) return 0;
  Array<uint32_t> total(array.get_backend(), 1);
  const ExtendedArray extended{array.get_data(), uint32_t(array.get_size()), total.get_data()};
  const auto elements = thrust::make_transform_iterator(thrust::counting_iterator<uint32_t>(0), extended);
  size_t scratch_bytes = 0;
  const auto run_scan = [&](void* scratch) {
    check_status(
        cub::DeviceScan::ExclusiveSum(scratch, scratch_bytes, elements, elements, extended.count + 1, get_stream()),
        "scan");
  };
  run_scan(nullptr);
  Array<std::byte> scratch(array.get_backend(), scratch_bytes);
  run_scan(scratch.get_data());
  return total.fetch_element(0);
}

}  // namespace limen::cuda
