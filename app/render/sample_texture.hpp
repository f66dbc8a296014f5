#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/render/gl_objects.hpp"
#include "gpu/cuda/interop_texture.hpp"

namespace limen::gui {

/// How samples are transferred to an OpenGL texture.
enum class DisplayPath { interop, host_copy, cpu };

constexpr std::string_view get_display_path_name(DisplayPath path) {
  return path == DisplayPath::interop ? "interop" : path == DisplayPath::host_copy ? "host-copy" : "cpu";
}

/// The writes of one frame to textures, all from one back end.
struct TextureBatch {
  /// Interop is tried while this is empty; a failure stores its message here.
  std::string& interop_error;
  bool is_on_gpu = false;
  std::vector<cuda::InteropTexture::Write> interop_writes = {};
  /// The same writes through the host. They own the samples.
  std::vector<std::function<void()>> host_writes = {};

  /// Executes the writes by the fastest available path.
  DisplayPath write_textures();
};

/// A texture that is filled from either back end.
template <class T>
class SampleTexture {
 public:
  /// The texture must outlive `batch`.
  void add_write(const Image<T>& samples, TextureBatch& batch);
  /// 0 before the first add_write().
  GLuint get_id() const { return texture_ ? texture_->get_id() : 0; }

 private:
  void reserve_texture(Size size);

  std::optional<Texture> texture_;
  std::unique_ptr<cuda::InteropTexture> interop_;
};

}  // namespace limen::gui
