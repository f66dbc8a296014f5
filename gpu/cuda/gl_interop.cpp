#include "gpu/cuda/gl_interop.hpp"

#include "gpu/cuda/runtime.hpp"

// Declared here because cuda_gl_interop.h includes a GL header, on which the compute library does not otherwise depend.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource** resource, unsigned image, unsigned target,
                                                   unsigned flags);

namespace limen::cuda {
namespace {

class RegisteredTexture final : public InteropTexture {
 public:
  explicit RegisteredTexture(unsigned texture) {
    constexpr unsigned gl_texture_2d = 0x0DE1;
    check_status(cudaGraphicsGLRegisterImage(&resource_, texture, gl_texture_2d, cudaGraphicsRegisterFlagsWriteDiscard),
                 "share a texture with OpenGL");
  }

  ~RegisteredTexture() override {
    if (cudaGraphicsUnregisterResource(resource_) != cudaSuccess) cudaGetLastError();
  }

  void write_textures(std::span<const Write> writes) override {
    std::vector<cudaGraphicsResource*> resources;
    for (const Write& write : writes) resources.push_back(static_cast<RegisteredTexture*>(write.texture)->resource_);
    check_status(cudaGraphicsMapResources(int(resources.size()), resources.data(), get_stream()), "map a texture");
    cudaError_t status = cudaSuccess;
    for (size_t i = 0; i < writes.size() && status == cudaSuccess; ++i) {
      cudaArray_t texels = nullptr;
      status = cudaGraphicsSubResourceGetMappedArray(&texels, resources[i], 0, 0);
      if (status != cudaSuccess) break;
      status = cudaMemcpy2DToArrayAsync(texels, 0, 0, writes[i].pixels, writes[i].pitch_bytes, writes[i].row_bytes,
                                        writes[i].row_count, cudaMemcpyDeviceToDevice, get_stream());
    }
    // Unmapped even after a failure: GL must never touch a mapped texture.
    check_status(cudaGraphicsUnmapResources(int(resources.size()), resources.data(), get_stream()), "unmap a texture");
    check_status(status, "write to a texture");
  }

 private:
  cudaGraphicsResource* resource_ = nullptr;
};

}  // namespace

std::unique_ptr<InteropTexture> register_gl_texture(unsigned texture) {
  return std::make_unique<RegisteredTexture>(texture);
}

}  // namespace limen::cuda
