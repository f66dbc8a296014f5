#pragma once

#include <span>
#include <string_view>

namespace limen {

/// A file compiled into the executable by embed.cmake.
struct EmbeddedFile {
  /// The file name without its extension.
  std::string_view stem;
  std::string_view bytes;
};

}  // namespace limen
