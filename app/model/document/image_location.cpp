#include "app/model/document/image_location.hpp"

namespace limen::gui {
namespace {

namespace fs = std::filesystem;

fs::path canonicalize_path(const fs::path& path) {
  std::error_code error;
  fs::path canonical = fs::weakly_canonical(path, error);
  return error ? path.lexically_normal() : canonical;
}

}  // namespace

ImageLocation resolve_location(const fs::path& path) {
  std::error_code ignored;
  const fs::path absolute = fs::absolute(path, ignored);
  const fs::path entry = canonicalize_path(absolute.parent_path()) / absolute.filename();
  return {entry, fs::is_symlink(entry, ignored) ? canonicalize_path(entry) : entry};
}

}  // namespace limen::gui
