#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "app/export/opencv_code.hpp"
#include "app/io/image_file.hpp"

namespace limen::driver {

/// One byte per pixel, 0 or 255, in row-major order.
using MaskBytes = std::string;

MaskBytes convert_to_mask_bytes(const BitMask& mask);

/// Runs each of `snippets` on the 8-bit RGB file `image` with real OpenCV. Throws with the tool's output on failure.
std::vector<MaskBytes> run_opencv_snippets(Language language, std::span<const std::string> snippets,
                                           const std::filesystem::path& image);

}  // namespace limen::driver
