#pragma once

#include <memory>
#include <string>

#include "gpu/core/backend.hpp"
#include "gpu/core/error.hpp"
#include "gpu/cuda/interop_texture.hpp"

namespace limen::cuda {

/// The driver responded, so a GPU exists even if the PCI bus is not visible, as in WSL.
struct UnsupportedDeviceError : DeviceError {
  using DeviceError::DeviceError;
};

/// The program's only access to a GPU, so that tests can supply another implementation.
class Driver {
 public:
  virtual ~Driver() = default;

  /// Initialises the device and returns its name. The message of a DeviceError continues "An NVIDIA card is present,
  /// but". The other functions may be called only after this one has succeeded.
  virtual std::string start_device() = 0;
  virtual Backend& get_backend() = 0;
  /// `texture` is a GL_TEXTURE_2D with storage. Throws a DeviceError if the driver refuses it, as it does when GL runs
  /// on another GPU; the device stays usable.
  virtual std::unique_ptr<InteropTexture> register_texture(unsigned texture) = 0;
};

/// The CUDA runtime's driver. In a build without the toolkit, its start_device() throws.
Driver& get_system_driver();

}  // namespace limen::cuda
