#include "app/render/sample_texture.hpp"

#include "gpu/core/error.hpp"
#include "gpu/cuda/driver.hpp"
#include "gpu/dispatch/backends.hpp"
#include "gpu/dispatch/cpu_backend.hpp"

namespace limen::gui {

DisplayPath TextureBatch::write_textures() {
  try {
    if (is_on_gpu && interop_error.empty()) {
      interop_writes.front().texture->write_textures(interop_writes);
      return DisplayPath::interop;
    }
  } catch (const DeviceError& error) {
    interop_error = error.what();
  }
  for (const auto& write : host_writes) write();
  return is_on_gpu ? DisplayPath::host_copy : DisplayPath::cpu;
}

template <class T>
void SampleTexture<T>::add_write(const Image<T>& samples, TextureBatch& batch) {
  reserve_texture(samples.get_size());
  batch.is_on_gpu = !samples.get_backend().is_host();
  batch.host_writes.emplace_back([this, samples] {
    interop_.reset();
    const Image<T> host_samples = samples.transfer_to_backend(get_cpu_backend());
    texture_->upload_texels(host_samples.get_view().data, host_samples.get_size(), host_samples.get_size().get_pitch());
  });
  if (!batch.is_on_gpu || !batch.interop_error.empty()) return;
  try {
    if (!interop_) interop_ = get_cuda_driver().register_texture(texture_->get_id());
    batch.interop_writes.push_back(interop_->describe_write(samples));
  } catch (const DeviceError& error) {
    batch.interop_error = error.what();
  }
}

template <class T>
void SampleTexture<T>::reserve_texture(Size size) {
  if (texture_ && texture_->get_size().contains_point(size.width - 1, size.height - 1)) return;
  interop_.reset();
  // Over-allocate, as registering a texture with CUDA is too slow for every frame of a resize.
  texture_.emplace(Size{round_up_to_multiple(size.width, 256), round_up_to_multiple(size.height, 256)},
                   std::same_as<T, float>     ? float_texels
                   : std::same_as<T, uint8_t> ? byte_texels
                                              : label_texels);
}

template class SampleTexture<float>;
template class SampleTexture<uint8_t>;
template class SampleTexture<uint32_t>;

}  // namespace limen::gui
