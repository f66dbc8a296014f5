// Replaces cuda_driver.cu and gpu/cuda in a build without nvcc.

#include "gpu/cuda/driver.hpp"

namespace limen::cuda {
namespace {

class MissingDriver final : public Driver {
 public:
  std::string start_device() override { throw_missing_toolkit(); }
  Backend& get_backend() override { throw_missing_toolkit(); }
  std::unique_ptr<InteropTexture> register_texture(unsigned /*texture*/) override { throw_missing_toolkit(); }

 private:
  [[noreturn]] static void throw_missing_toolkit() {
    throw DeviceError("Limen was built without the CUDA Toolkit. To install it and rebuild, run: ./dev cuda");
  }
};

}  // namespace

Driver& get_system_driver() {
  static MissingDriver driver;
  return driver;
}

}  // namespace limen::cuda
