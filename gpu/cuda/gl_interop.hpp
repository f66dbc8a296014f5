#pragma once

#include <memory>

#include "gpu/cuda/interop_texture.hpp"

namespace limen::cuda {

/// Implements Driver::register_texture() with the CUDA runtime.
std::unique_ptr<InteropTexture> register_gl_texture(unsigned texture);

}  // namespace limen::cuda
