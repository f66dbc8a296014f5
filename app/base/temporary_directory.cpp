#include "app/base/temporary_directory.hpp"

#include <cerrno>
#include <cstdlib>

#include "app/base/file_error.hpp"

namespace limen::gui {

TemporaryDirectory::TemporaryDirectory() {
  std::string name = std::filesystem::temp_directory_path() / "limen-XXXXXX";
  if (!mkdtemp(name.data())) throw FileError(name, std::generic_category().message(errno));
  path_ = name;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace limen::gui
