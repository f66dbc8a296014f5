#include "app/model/session/saving.hpp"

#include <array>
#include <format>

#include "app/export/csv_file.hpp"
#include "app/export/export_loop.hpp"
#include "app/io/file_group.hpp"
#include "app/recipe_io/recipe_file.hpp"

namespace limen::gui {
namespace {

using Content = SaveKind::Content;

constexpr std::array save_kinds{
    SaveKind{"mask", "Mask", "Foreground white, background black", ".png", Content::pixels, OutputKind::mask},
    SaveKind{"inverted", "Inverted mask", "Foreground black, background white", ".png", Content::pixels,
             OutputKind::inverted},
    SaveKind{"bitonal", "Black-and-white page", "The darker side black, as Group 4 TIFF or PNG, with the DPI kept",
             ".tif", Content::pixels, OutputKind::bitonal},
    SaveKind{"cutout", "Cut-out", "The original with a transparent background", ".png", Content::pixels,
             OutputKind::cutout},
    SaveKind{"labels", "Labels", "Each object's number in its pixels", ".tif", Content::pixels, OutputKind::labels},
    SaveKind{"overlay", "Overlay", "The image with the foreground tinted", ".png", Content::pixels,
             OutputKind::overlay},
    SaveKind{"filtered", "Filtered image", "The gray image that the threshold sees, at its full depth", ".tif",
             Content::pixels, OutputKind::image},
    SaveKind{"truncate", "Truncated image", "The filtered image with no value above the threshold", ".tif",
             Content::pixels, OutputKind::truncate},
    SaveKind{"to-zero", "Image to zero", "The filtered image with 0 in the background", ".tif", Content::pixels,
             OutputKind::to_zero},
    SaveKind{"outlines", "Outlines for QuPath", "GeoJSON with each object's outline on the original image", ".geojson",
             Content::pixels, OutputKind::geojson},
    SaveKind{"rois", "Outlines for ImageJ", "A ZIP archive for the ROI Manager, with a ROI for each object", ".zip",
             Content::pixels, OutputKind::roi_set},
    SaveKind{"trace", "Vector trace", "SVG with a path for each object, at its physical size if that is known", ".svg",
             Content::pixels, OutputKind::svg},
    SaveKind{"objects", "Object table", "CSV with the size, shape and intensities of each object", ".csv",
             Content::objects},
    SaveKind{"summary", "Summary", "CSV with the totals of each plane and their sensitivity", ".csv", Content::summary},
    SaveKind{"recipe", "Recipe", "The steps that are switched on, for other images or for limen run", ".json",
             Content::recipe},
};

ExportRequest make_save_export(const SaveRequest& request, const std::filesystem::path& path) {
  const ImageFile& file = get_image_file(*request.evaluation.image);
  ExportRequest export_request{.provenance = {file.get_path(), request.evaluation},
                               .table_options = {.has_sensitivity = true, .perturbation = request.perturbation}};
  if (const FileGroup* group = file.get_info().group.get()) {
    export_request.provenance.group_pattern = group->pattern;
    export_request.table_options.text_columns = group->fields;
  }
  const bool has_all_planes = request.saves_all_planes || file.get_plane_count() == 1;
  export_request.provenance.request.plane =
      has_all_planes ? std::nullopt : std::optional(request.evaluation.plane.value_or(0));

  const Recipe& recipe = request.evaluation.recipe;
  const bool has_several_layers = !request.layer_index && recipe.layers.size() > 1;
  for (size_t index = 0; index < recipe.layers.size(); ++index) {
    if (request.layer_index.value_or(index) != index) continue;
    if (request.kind.is_mask_required() && !has_mask_step(recipe.layers[index].steps)) {
      throw Error(add_layer_context(recipe, index, "There is no threshold."));
    }
    if (request.kind.content == Content::pixels) {
      if (has_several_layers) throw Error("An image holds one layer; choose the layer to save.");
      export_request.images.push_back({request.kind.output, index, path});
    } else {
      const TableKind kind = request.kind.content == Content::objects ? TableKind::objects : TableKind::summary;
      export_request.tables.push_back({kind, index, has_several_layers});
    }
  }
  return export_request;
}

}  // namespace

std::span<const SaveKind> get_save_kinds() { return save_kinds; }

const SaveKind& get_save_kind(std::string_view id) {
  return save_kinds.at(std::ranges::find(save_kinds, id, &SaveKind::id) - save_kinds.begin());
}

std::string SaveRequest::suggest_file_name() const {
  const ImageFile& file = get_image_file(*evaluation.image);
  std::string name = escape_non_printable(file.get_path().stem());
  if (kind.content != Content::recipe) {
    if (!saves_all_planes && file.get_plane_count() > 1) name += std::format("-{}", evaluation.plane.value_or(0) + 1);
    if (layer_index && evaluation.recipe.layers.size() > 1) name += "-" + evaluation.recipe.layers[*layer_index].name;
  }
  return std::format("{}-{}{}", name, kind.id, kind.get_extension(saves_all_planes));
}

void save_output(Evaluator& evaluator, const SaveRequest& request, const std::filesystem::path& path,
                 const InputFiles& inputs, const std::function<void(int, int)>& on_progress) {
  if (request.kind.content == Content::recipe)
    return write_recipe(path, request.evaluation.recipe.copy_without_corrections(), inputs);
  const int plane_count = request.saves_all_planes ? request.evaluation.image->get_plane_count() : 1;
  int saved_count = 0;
  std::optional<CsvFile> csv;
  const auto start_export = [&] {
    saved_count = 0;
    if (request.kind.content != Content::pixels) csv.emplace(path, inputs);
  };
  std::list<ImageExport> images =
      export_planes(evaluator, make_save_export(request, path), inputs,
                    {start_export, [&](const TableTarget&, const Table& table) { csv->add_entry(table); },
                     [&](const Evaluation&) { on_progress(++saved_count, plane_count); }});
  for (ImageExport& image : images) image.commit_file();
  if (csv) csv->commit_file();
}

}  // namespace limen::gui
