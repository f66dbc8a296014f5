#pragma once

#include <string_view>

namespace limen::gui {

/// Returns the bytes of the embedded font, shader or sample image whose file name without extension is `stem`.
std::string_view get_embedded_file(std::string_view stem);

}  // namespace limen::gui
