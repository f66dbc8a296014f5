#include "app/model/session/imports.hpp"

#include <algorithm>
#include <format>

#include "app/io/label_path.hpp"
#include "app/recipe_io/region_file.hpp"
#include "gpu/filters/labels/import_labels.hpp"

namespace limen::gui {
namespace {

std::vector<Document*> find_region_targets(const RegionFile& regions, const OpenResult& opened,
                                           DocumentList& documents) {
  std::vector<Document*> targets;
  for (const auto& image : opened.images) {
    if (Document* document = documents.find_document(*image)) targets.push_back(document);
  }
  if (targets.empty() && documents.get_current_document()) return {documents.get_current_document()};

  Document* matching_document = nullptr;
  size_t match_length = 0;
  for (Document* document : targets) {
    const std::string stem = document->file->get_path().stem();
    if (stem.size() <= match_length || !regions.get_path().filename().native().starts_with(stem)) continue;
    matching_document = document;
    match_length = stem.size();
  }
  return matching_document ? std::vector{matching_document} : targets;
}

/// Returns the number of shapes. Throws Error, and then changes nothing.
size_t add_document_regions(Document& document, const RegionFile& regions) {
  const Steps steps = regions.make_steps({.image = document.file,
                                          .recipe = document.layers.make_recipe(),
                                          .plane = document.plane,
                                          .pixel_size = document.pixel_size_override});
  for (LayerEntry& layer : document.layers.get_layers()) {
    const Steps existing_steps = layer.steps.get_enabled_steps();
    for (const Step& step : steps) {
      if (!std::ranges::contains(existing_steps, step)) layer.steps.add_step(step);
    }
  }
  document.history.record_edits(document);
  // The shapes may be those of this plane only.
  document.needs_initial_plane &= steps.size() == regions.get_shape_count();
  return steps.size();
}

}  // namespace

void add_opened_regions(const OpenResult& opened, DocumentList& documents, NoticeList& notices) {
  for (const auto& regions : opened.region_files) {
    const std::string name = escape_non_printable(regions->get_path().filename());
    const std::vector<Document*> targets = find_region_targets(*regions, opened, documents);
    if (targets.empty())
      notices.add_notice(Notice::Kind::error, std::format("{} holds regions. Open their image first.", name));
    for (Document* document : targets) {
      try {
        const size_t shape_count = add_document_regions(*document, *regions);
        if (shape_count == regions->get_shape_count()) {
          notices.add_notice(Notice::Kind::success, std::format("Added the regions of {}.", name));
        } else {
          notices.add_notice(Notice::Kind::warning,
                             std::format("{} has shapes on several planes. Added those of plane {}, which now apply to "
                                         "every plane.",
                                         name, document->plane + 1));
        }
        if (const std::string note = regions->format_skipped_note(); !note.empty())
          notices.add_notice(Notice::Kind::warning, note);
      } catch (const Error& error) {
        notices.add_notice(Notice::Kind::error, error.what());
      }
    }
  }
}

void add_label_layer(Document& document, const std::filesystem::path& path, NoticeList& notices) try {
  ImportLabels import_step;
  import_step.file = make_label_pattern(path, document.file->get_path());
  LayerList layers = document.layers;
  layers.add_layer(Steps{import_step});
  if (!layers.find_layer("labels")) layers.rename_layer(layers.get_selected_index(), "labels");
  document.set_layers(std::move(layers));
} catch (const Error& error) {
  notices.add_notice(Notice::Kind::error, error.what());
}

}  // namespace limen::gui
