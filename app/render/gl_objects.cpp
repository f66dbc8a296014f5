#include "app/render/gl_objects.hpp"

#include <array>
#include <format>

#include "app/model/session/embedded.hpp"
#include "gpu/core/error.hpp"

namespace limen::gui {
namespace {

void attach_shader(GLuint program, GLenum kind, std::string_view source) {
  const GLuint shader = glCreateShader(kind);
  const char* text = source.data();
  const auto length = GLint(source.size());
  glShaderSource(shader, 1, &text, &length);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);  // Deletion is deferred while the shader is attached.
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled) return;
  std::array<char, 2048> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  throw Error(std::format("The graphics driver refused a shader: {}", log.data()));
}

}  // namespace

Texture::Texture(Size size, TexelFormat format) : size_(size), format_(format) {
  glGenTextures(1, &id_);
  glBindTexture(GL_TEXTURE_2D, id_);
  // An integer texture with linear filtering reads as zeros.
  const GLint filter = format.channels == GL_RED_INTEGER ? GL_NEAREST : GL_LINEAR;
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  glTexImage2D(GL_TEXTURE_2D, 0, format.internal, size.width, size.height, 0, format.channels, format.type, nullptr);
}

Texture::Texture(const Thumbnail& thumbnail) : Texture(thumbnail.size, rgba_texels) {
  upload_texels(thumbnail.rgba.data(), thumbnail.size, thumbnail.size.width);
}

Texture::~Texture() { glDeleteTextures(1, &id_); }

void Texture::upload_texels(const void* texels, Size size, int pitch) {
  glBindTexture(GL_TEXTURE_2D, id_);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, pitch);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, format_.channels, format_.type, texels);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

ScreenShader::ScreenShader(std::string_view fragment_source) : program_(glCreateProgram()) {
  attach_shader(program_, GL_VERTEX_SHADER, get_embedded_file("full_screen"));
  attach_shader(program_, GL_FRAGMENT_SHADER, fragment_source);
  glLinkProgram(program_);
  glGenVertexArrays(1, &vertex_array_);
}

ScreenShader::~ScreenShader() {
  glDeleteVertexArrays(1, &vertex_array_);
  glDeleteProgram(program_);
}

void ScreenShader::draw_fullscreen_triangle() const {
  glBindVertexArray(vertex_array_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace limen::gui
