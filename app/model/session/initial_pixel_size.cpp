#include "app/model/session/initial_pixel_size.hpp"

#include "app/recipe_io/provenance.hpp"

namespace limen::gui {

std::expected<std::optional<PixelSize>, std::string> InitialPixelSize::get_override(const ImageFile& file) const try {
  if (pixel_size || !adopts_dpi) return pixel_size;
  const ImageInfo& info = file.get_info();
  for (const PlaneScale& scale : info.plane_scales) {
    if (scale.dpi == info.get_plane_scale(0).dpi) continue;
    throw Error("its pages differ in print resolution, and the window has one pixel size for a file; use 'limen run'");
  }
  return require_dpi_pixel_size(info, 0);
} catch (const Error& error) {
  return std::unexpected(FileError(file.get_path(), error.what()).what());
}

}  // namespace limen::gui
