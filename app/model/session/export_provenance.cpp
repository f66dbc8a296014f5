#include "app/model/session/export_provenance.hpp"

#include <format>

#include "app/batch/file_grouping.hpp"
#include "app/export/export.hpp"

namespace limen::gui {

std::optional<Provenance> resolve_provenance(const std::filesystem::path& path, OpenResult& opened) {
  if (opened.images.size() != 1 || opened.images.front()->get_path() != path) return {};
  const std::shared_ptr<const ImageFile> exported_file = opened.images.front();
  const std::string_view kind = get_exported_kind(exported_file->get_info());
  if (kind != get_kind_name(OutputKind::mask) && kind != get_kind_name(OutputKind::labels)) return {};
  try {
    std::optional<Provenance> provenance = read_provenance(*exported_file);
    EvaluationRequest& request = provenance->request;
    opened.recipe = request.recipe;
    opened.images.clear();
    opened.images.push_back(std::make_shared<const ImageFile>(
        provenance->group_pattern.empty()
            ? ImageFile(provenance->image_path)
            : open_file_group(find_group_of_file(provenance->image_path, provenance->group_pattern))));
    Provenance reopened = *provenance;
    reopened.request.image = opened.images.front();
    // The group may have been formed from only some of the directory's files.
    if (!provenance->group_pattern.empty() && reopened.compute_image_hash() != provenance->image_hash) {
      opened.notes.push_back(std::format("The group has other files than when {} was saved; check its channels.",
                                         escape_non_printable(path.filename())));
    }
    if (request.adopts_dpi) {
      const ImageInfo& info = opened.images.front()->get_info();
      const int plane = std::min(request.plane.value_or(0), info.get_plane_count() - 1);
      request.pixel_size =
          call_with_path_context(provenance->image_path, [&] { return require_dpi_pixel_size(info, plane); });
    }
    return provenance;
  } catch (const FileError& error) {
    opened.errors.push_back(std::format("The work behind {} cannot be restored in full. {}",
                                        escape_non_printable(path.filename()), error.what()));
    return {};
  }
}

}  // namespace limen::gui
