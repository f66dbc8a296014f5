#pragma once

#include <filesystem>
#include <string>

#include "gpu/core/backend.hpp"
#include "gpu/dispatch/cpu_backend.hpp"

namespace limen {

namespace cuda {
class Driver;
}

enum class BackendChoice { automatic, cuda, cpu };

struct CudaStatus {
  /// Null if CUDA cannot be used.
  Backend* backend = nullptr;
  /// The device name, or a message that explains why CUDA is unavailable and how to enable it.
  std::string detail;
  /// An NVIDIA device is present but unused; `detail` explains how to enable it.
  bool has_unused_device = false;
};

/// Replaces the system's driver. Call it before any thread uses CUDA; `driver` must outlive all use.
void set_cuda_driver(cuda::Driver& driver);
cuda::Driver& get_cuda_driver();

/// `pci_devices` is the sysfs directory that lists the PCI devices.
CudaStatus start_cuda(const std::filesystem::path& pci_devices);
/// Initializes CUDA on the first call, which takes a few hundred milliseconds. Thread-safe.
const CudaStatus& get_cuda_status();

/// Throws DeviceError if `choice` is BackendChoice::cuda and CUDA is unavailable.
Backend& choose_backend(BackendChoice choice);

}  // namespace limen
