// Tests the real CUDA initialization against a stubbed runtime.

#include <cuda_runtime_api.h>

#include <cstring>

#include "gpu/dispatch/backends.hpp"
#include "tests/io/support/files.hpp"

namespace {

int driver_version = 0;
int compute_capability = 0;

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names for --wrap.
extern "C" {

cudaError_t __wrap_cudaDriverGetVersion(int* version) {
  *version = driver_version;
  return cudaSuccess;
}

cudaError_t __wrap_cudaGetDeviceCount(int* count) {
  *count = 1;
  return driver_version < CUDART_VERSION ? cudaErrorInsufficientDriver : cudaSuccess;
}

cudaError_t __wrap_cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
  std::strcpy(properties->name, "made-up card");
  properties->major = compute_capability / 10;
  properties->minor = compute_capability % 10;
  return cudaSuccess;
}

/// The symbol's name in CUDA 12.
cudaError_t __wrap_cudaGetDeviceProperties_v2(cudaDeviceProp* properties, int device) {
  return __wrap_cudaGetDeviceProperties(properties, device);
}

cudaError_t __wrap_cudaFuncGetAttributes(cudaFuncAttributes* /*attributes*/, const void* /*kernel*/) {
  return cudaErrorNoKernelImageForDevice;
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace limen::test {
namespace {

class CudaStart : public FileTest {
 protected:
  /// Returns the message for the user. `expects_warning` is true only for failures that the user can fix.
  std::string get_failure_detail(int driver, int device_capability, bool expects_warning) {
    driver_version = driver;
    compute_capability = device_capability;
    const CudaStatus status = start_cuda(get_test_path("pci"));
    EXPECT_EQ(status.backend, nullptr);
    EXPECT_EQ(status.has_unused_device, expects_warning);
    return status.detail;
  }
};

TEST_F(CudaStart, WarnsOfMissingDriverOnlyWithDevice) {
  EXPECT_EQ(get_failure_detail(0, 0, false), "No NVIDIA card was found.");
  std::filesystem::create_directories(get_test_path("pci/1"));
  write_test_file("pci/1/class", "0x030200\n");
  write_test_file("pci/1/vendor", "0x10de\n");
  EXPECT_THAT(get_failure_detail(0, 86, true), HasSubstr("its driver is missing. Install"));
}

TEST_F(CudaStart, ReportsOutdatedDriver) {
  EXPECT_THAT(get_failure_detail(11040, 86, true), HasSubstr("its driver is for CUDA 11, and Limen needs CUDA 1"));
}

TEST_F(CudaStart, DistinguishesOldDeviceFromArchitectureMismatch) {
  EXPECT_THAT(get_failure_detail(CUDART_VERSION, 61, true), HasSubstr("the made-up card is too old"));
  EXPECT_THAT(get_failure_detail(CUDART_VERSION, 86, true),
              HasSubstr("this build of Limen cannot run on the made-up card"));
}

}  // namespace
}  // namespace limen::test
