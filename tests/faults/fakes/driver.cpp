#include "tests/faults/fakes/driver.hpp"

#include <glad/gl.h>

#include "gpu/cpu/primitives.hpp"
#include "gpu/dispatch/cpu_backend.hpp"
#include "tests/faults/fakes/faults.hpp"

namespace limen::faults {
namespace {

void check_device() {
  static std::atomic<unsigned> call_count = 0;
  if (is_fault_active(Fault::device_lost) || (++call_count % 101 == 0 && is_fault_active(Fault::device_flaky))) {
    throw DeviceError("CUDA could not finish its work: an illegal memory access was encountered");
  }
}

class FakeBackend final : public Backend {
 public:
  std::string_view get_name() const override { return "cuda"; }
  bool is_host() const override { return false; }
  size_t get_capacity() const override { return size_t{4} << 30; }

  void fill_memory(void* memory, uint8_t byte, size_t bytes) override {
    get_cpu_backend().fill_memory(memory, byte, bytes);
  }
  void upload_bytes(void* memory, const void* host, size_t bytes) override { download_bytes(memory, host, bytes); }
  void download_bytes(void* host, const void* memory, size_t bytes) override {
    check_device();
    get_cpu_backend().download_bytes(host, memory, bytes);
  }
  void synchronize_stream() override { check_device(); }

  PixelOps& get_pixel_ops() override { return *pixels_; }
  WindowOps& get_window_ops() override { return get_cpu_backend().get_window_ops(); }
  ObjectOps& get_object_ops() override { return get_cpu_backend().get_object_ops(); }
  RuleOps& get_rule_ops() override { return get_cpu_backend().get_rule_ops(); }

 private:
  static constexpr std::align_val_t alignment{64};

  void* acquire_block(size_t bytes) override {
    check_device();
    if (is_fault_active(Fault::device_out_of_memory))
      throw DeviceError("CUDA could not allocate memory: out of memory");
    return operator new(bytes, alignment);
  }
  void release_block(void* memory, size_t /*bytes*/) override { operator delete(memory, alignment); }

  std::unique_ptr<PixelOps> pixels_ = cpu::make_pixel_ops(*this);
};

class FakeTexture final : public cuda::InteropTexture {
 public:
  explicit FakeTexture(unsigned texture) : texture_(texture) {}

  void write_textures(std::span<const Write> writes) override {
    for (const auto& [texture, pixels, pitch_bytes, row_bytes, row_count] : writes)
      static_cast<FakeTexture*>(texture)->write_rows(pixels, pitch_bytes, row_bytes, row_count);
  }

 private:
  void write_rows(const void* pixels, size_t pitch_bytes, size_t row_bytes, int row_count) const {
    check_device();
    if (is_fault_active(Fault::interop_failure)) throw DeviceError("CUDA could not map a texture");
    GLint format = 0;
    glBindTexture(GL_TEXTURE_2D, texture_);
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_INTERNAL_FORMAT, &format);
    const size_t texel_bytes = format == GL_R8 ? 1 : 4;
    const GLenum type = format == GL_R8 ? GL_UNSIGNED_BYTE : format == GL_R32F ? GL_FLOAT : GL_UNSIGNED_INT;
    glPixelStorei(GL_UNPACK_ROW_LENGTH, GLint(pitch_bytes / texel_bytes));
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, GLsizei(row_bytes / texel_bytes), row_count,
                    format == GL_R32UI ? GL_RED_INTEGER : GL_RED, type, pixels);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
  }

  unsigned texture_;
};

class FakeDriver final : public cuda::Driver {
 public:
  std::string start_device() override {
    if (is_fault_active(Fault::unsupported_device)) throw cuda::UnsupportedDeviceError("the fake card is too old.");
    return "fake card";
  }

  Backend& get_backend() override {
    static auto* const backend = new FakeBackend;
    return *backend;
  }

  std::unique_ptr<cuda::InteropTexture> register_texture(unsigned texture) override {
    if (is_fault_active(Fault::gl_on_another_gpu)) throw DeviceError("CUDA could not share a texture with OpenGL");
    return std::make_unique<FakeTexture>(texture);
  }
};

}  // namespace

cuda::Driver& get_fake_driver() {
  static FakeDriver driver;
  return driver;
}

}  // namespace limen::faults
