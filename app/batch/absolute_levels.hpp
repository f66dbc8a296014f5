#pragma once

#include <optional>
#include <string>

#include "app/io/image_info.hpp"
#include "gpu/recipe/recipe.hpp"

// An absolute level is a parameter in raw pixel values, so its meaning depends on the pixel type.
namespace limen::batch {

/// Returns the first absolute level in `steps`, such as "threshold low=100". Zero is ignored, since it is the same in
/// every type.
std::optional<std::string> find_absolute_level(const Recipe& recipe);

/// Such as "16-bit". Bit depths with the same storage type, such as 12 and 16, get the same name.
std::string get_pixel_type_name(const ImageInfo& info);

}  // namespace limen::batch
