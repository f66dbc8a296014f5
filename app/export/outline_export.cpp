#include "app/export/outline_export.hpp"

#include <algorithm>
#include <format>

#include "app/io/content_hash.hpp"
#include "app/io/stored_position.hpp"
#include "app/io/stream/input_file.hpp"

namespace limen {
namespace {

std::string format_settings_signature(const std::filesystem::path& path, const Provenance& provenance) {
  const std::filesystem::path image_path =
      (resolve_parent_directory(provenance.image_path) / provenance.image_path.filename())
          .lexically_relative(resolve_parent_directory(path));
  return std::format("Limen outlines {:016x}", hash_text(image_path.native() + '\n' + provenance.format_settings()));
}

std::string format_provenance_signature(const std::filesystem::path& path, const Provenance& provenance) {
  return std::format("{} {:016x}", format_settings_signature(path, provenance),
                     hash_text(provenance.format_text(outlines_name, path)));
}

bool ends_with_signature(const std::filesystem::path& path, std::string_view signature) {
  constexpr uint64_t tail_bytes = 128;
  return call_with_path_context(path, [&] {
    const InputFile file(path);
    return file.read_text(file.get_size() - std::min(file.get_size(), tail_bytes), tail_bytes).contains(signature);
  });
}

std::unique_ptr<OutlineWriter> make_outline_writer(OutputFile& file) {
  const OutputKind format = get_outline_kind(file.get_path());
  if (format == OutputKind::geojson) return make_geojson_writer(file);
  return format == OutputKind::svg ? make_svg_writer(file) : make_roi_set_writer(file);
}

std::string get_outline_layer_name(const std::optional<Provenance>& provenance) {
  if (!provenance) return std::string(default_layer_name);
  std::string name = escape_non_printable(
      provenance->layer_name.empty() ? provenance->request.recipe.layers.front().name : provenance->layer_name);
  // A layer's name has no punctuation, so only the escapes of invalid UTF-8 do.
  std::ranges::replace(name, '\\', '_');
  return name;
}

}  // namespace

std::string OutlinePlane::format_object_name(uint32_t object_number) const {
  return source->get_plane_count() == 1 ? std::format("{}-{}", layer_name, object_number)
                                        : std::format("{}-{}-{}", layer_name, index + 1, object_number);
}

OutlineExport::OutlineExport(const std::filesystem::path& path, const InputFiles& inputs, ImageInfo source,
                             int first_plane, const std::optional<Provenance>& provenance)
    : file_(path, inputs),
      writer_(make_outline_writer(file_)),
      source_(std::move(source)),
      next_plane_(first_plane),
      layer_name_(get_outline_layer_name(provenance)),
      signature_(provenance ? format_provenance_signature(path, *provenance) : "Limen") {}

void OutlineExport::add_plane(const StepResult& step_result) {
  if (!step_result.mask) throw Error("there are no outlines without a threshold step");
  const OutlinePlane plane{&source_,
                           next_plane_++,
                           layer_name_,
                           step_result.gray.get_size(),
                           step_result.native_pixel_size,
                           make_stored_position_map(step_result.get_warp(), source_.orientation)};
  writer_->begin_plane(plane);
  const LabelMap& objects = step_result.mask.get_label_map();
  OutlineTracer tracer(objects);
  for (uint32_t index = 0; index < objects.count; ++index)
    writer_->add_object(plane, index + 1, tracer.trace_object(index));
}

void OutlineExport::commit_file(IfExists if_exists) {
  writer_->finish_file(signature_);
  file_.commit_file(if_exists);
}

bool has_outline_settings(const std::filesystem::path& path, const Provenance& provenance) {
  return ends_with_signature(path, format_settings_signature(path, provenance));
}

bool has_outline_provenance(const std::filesystem::path& path, const Provenance& provenance) {
  return ends_with_signature(path, format_provenance_signature(path, provenance));
}

}  // namespace limen
