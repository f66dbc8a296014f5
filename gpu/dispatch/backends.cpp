#include "gpu/dispatch/backends.hpp"

#include <fstream>

#include "gpu/core/error.hpp"
#include "gpu/cuda/driver.hpp"

namespace limen {
namespace {

cuda::Driver* injected_driver = nullptr;

/// Scans the PCI devices in sysfs, which works without an NVIDIA driver.
bool has_nvidia_device(const std::filesystem::path& pci_devices) {
  const auto read_first_token = [](const std::filesystem::path& file) {
    std::string token;
    std::ifstream(file) >> token;
    return token;
  };
  std::error_code ignored;
  for (const auto& device : std::filesystem::directory_iterator(pci_devices, ignored)) {
    const bool is_display = read_first_token(device.path() / "class").starts_with("0x03");
    if (is_display && read_first_token(device.path() / "vendor") == "0x10de") return true;
  }
  return false;
}

}  // namespace

void set_cuda_driver(cuda::Driver& driver) { injected_driver = &driver; }

cuda::Driver& get_cuda_driver() { return injected_driver ? *injected_driver : cuda::get_system_driver(); }

CudaStatus start_cuda(const std::filesystem::path& pci_devices) {
  try {
    std::string device_name = get_cuda_driver().start_device();
    return {&get_cuda_driver().get_backend(), std::move(device_name), false};
  } catch (const DeviceError& error) {
    const bool has_device = dynamic_cast<const cuda::UnsupportedDeviceError*>(&error) || has_nvidia_device(pci_devices);
    if (!has_device) return {nullptr, "No NVIDIA card was found.", false};
    return {nullptr, std::string("An NVIDIA card is present, but ") + error.what(), true};
  }
}

const CudaStatus& get_cuda_status() {
  static const CudaStatus status = start_cuda("/sys/bus/pci/devices");
  return status;
}

Backend& choose_backend(BackendChoice choice) {
  if (choice == BackendChoice::cpu) return get_cpu_backend();
  const CudaStatus& cuda = get_cuda_status();
  if (!cuda.backend && choice == BackendChoice::cuda) throw DeviceError("CUDA cannot be used. " + cuda.detail);
  return cuda.backend ? *cuda.backend : get_cpu_backend();
}

}  // namespace limen
