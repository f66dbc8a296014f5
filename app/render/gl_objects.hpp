#pragma once

#include <glad/gl.h>

#include <string_view>

#include "app/model/preview/thumbnail.hpp"

// Owners of OpenGL objects. Use them on the thread whose context is current.
namespace limen::gui {

struct TexelFormat {
  GLint internal;
  GLenum channels;
  GLenum type;
};

inline constexpr TexelFormat float_texels{GL_R32F, GL_RED, GL_FLOAT};
inline constexpr TexelFormat byte_texels{GL_R8, GL_RED, GL_UNSIGNED_BYTE};
inline constexpr TexelFormat label_texels{GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT};
inline constexpr TexelFormat rgba_texels{GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};

class Texture {
 public:
  /// The texels start undefined.
  Texture(Size size, TexelFormat format);
  explicit Texture(const Thumbnail& thumbnail);
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;
  ~Texture();

  GLuint get_id() const { return id_; }
  Size get_size() const { return size_; }
  /// Writes a `size` block at texel (0, 0) from rows that are `pitch` texels apart.
  void upload_texels(const void* texels, Size size, int pitch);

 private:
  GLuint id_ = 0;
  Size size_;
  TexelFormat format_;
};

/// A fragment shader that is run over the whole GL viewport.
class ScreenShader {
 public:
  /// Throws an Error with the compiler's log.
  explicit ScreenShader(std::string_view fragment_source);
  ScreenShader(const ScreenShader&) = delete;
  ScreenShader& operator=(const ScreenShader&) = delete;
  ~ScreenShader();

  /// Call it before setting uniforms.
  void bind_program() const { glUseProgram(program_); }
  GLint get_uniform_location(const char* name) const { return glGetUniformLocation(program_, name); }
  void draw_fullscreen_triangle() const;

 private:
  GLuint program_ = 0;
  GLuint vertex_array_ = 0;
};

}  // namespace limen::gui
