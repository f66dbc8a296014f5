#include "app/model/session/embedded.hpp"

#include <stdexcept>
#include <string>

#include "app/base/embedded_file.hpp"

namespace limen {

std::span<const EmbeddedFile> get_window_files();

std::string_view gui::get_embedded_file(std::string_view stem) {
  for (const EmbeddedFile& file : get_window_files()) {
    if (file.stem == stem) return file.bytes;
  }
  throw std::logic_error("No embedded file has the stem " + std::string(stem));
}

}  // namespace limen
