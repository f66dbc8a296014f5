#include "app/model/session/document_loader.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <ranges>

#include "app/model/editing/geometry_edits.hpp"
#include "app/model/editing/step_transfer.hpp"
#include "app/model/session/clipboard.hpp"
#include "app/model/session/export_provenance.hpp"
#include "app/model/session/imports.hpp"
#include "app/model/session/initial_plane.hpp"

namespace limen::gui {
namespace {

namespace fs = std::filesystem;

/// The number of pixels of a newly opened batch that are decoded to report corrupt files early. The remaining files are
/// decoded when selected.
constexpr size_t max_validated_pixel_count = 50'000'000;

fs::path make_absolute_path(const fs::path& path) {
  std::error_code ignored;
  return fs::absolute(path, ignored);
}

ImageLocation resolve_image_location(const ImageFile& file) {
  const FileGroup* group = file.get_info().group.get();
  return resolve_location(group ? file.get_path().parent_path() / group->wildcard_name : file.get_path());
}

std::vector<ImageLocation> resolve_locations(const OpenResult& opened) {
  std::vector<ImageLocation> locations;
  locations.reserve(opened.images.size());
  for (const auto& file : opened.images) locations.push_back(resolve_image_location(*file));
  return locations;
}

void replace_file(Document& document, const std::shared_ptr<const ImageFile>& file, const ImageLocation& location) {
  if (file->get_info().channel_names != document.get_info().channel_names)
    document.composite = make_default_composite(file->get_info());
  document.file = file;
  document.location = location;
  document.plane = std::min(document.plane, file->get_info().get_plane_count() - 1);
  document.is_unreadable = false;
}

void load_recipe_layers(Document& document, const LayerList& layers) {
  replace_layers(document, transfer_layers(layers, document.layers, SpatialPolicy::copy_source));
}

}  // namespace

DocumentLoader::DocumentLoader(DocumentList& documents, NoticeList& notices, PriorityScheduler& scheduler,
                               TaskTracker& tasks, UiEventQueue& event_queue, Recipe initial_recipe)
    : documents_(&documents),
      notices_(&notices),
      tasks_(&tasks),
      event_queue_(&event_queue),
      initial_recipe_(initial_recipe == Recipe() ? make_default_steps() : std::move(initial_recipe)),
      watcher_([this](const fs::path& path) { event_queue_->post_callback([this, path] { reload_file(path); }); }),
      read_queue_(scheduler, Priority::io) {}

void DocumentLoader::run_read_task(std::string activity_text, TaskTracker::Task task) {
  tasks_->run_task(read_queue_, std::move(activity_text), [this, task = std::move(task)](const std::stop_token& stop) {
    const auto start_time = std::chrono::system_clock::now();
    return [this, start_time, completion = task(stop)] {
      task_start_time_ = start_time;
      completion();
    };
  });
}

void DocumentLoader::open_paths(std::vector<fs::path> paths, bool restores_provenance) {
  if (paths.empty()) return;
  run_read_task("Opening…", [this, restores_provenance, paths = std::move(paths)](const std::stop_token& stop) {
    OpenResult found = gui::open_paths(paths, stop);
    if (stop.stop_requested()) found = {};
    const auto origin =
        restores_provenance && paths.size() == 1 ? resolve_provenance(paths.front(), found) : std::nullopt;
    const std::vector<ImageLocation> locations = resolve_locations(found);
    return [this, origin, locations, opened = std::move(found)] {
      for (const fs::path& path : opened.opened_paths) opened_paths_.push_back(make_absolute_path(path));
      if (opened.recipe) {
        initial_recipe_ = opened.recipe->copy_without_corrections();
        if (opened.images.empty()) {
          Document* document = documents_->get_current_document();
          if (document) load_recipe_layers(*document, LayerList(initial_recipe_));
          notices_->add_notice(Notice::Kind::success,
                               document ? "Loaded the recipe." : "Loaded the recipe. Now open an image.");
        }
      }
      if (!opened.images.empty()) working_directory_ = opened.images.front()->get_path().parent_path();
      add_documents(opened, locations, initial_recipe_, initial_pixel_size_);
      add_opened_regions(opened, *documents_, *notices_);
      if (!origin) return;
      Document& document = *documents_->get_current_document();
      replace_layers(document, LayerList(*opened.recipe));
      document.plane = std::min(origin->request.plane.value_or(0), document.get_info().get_plane_count() - 1);
      document.needs_initial_plane &= !origin->request.plane;
      document.pixel_size_override = origin->request.pixel_size;
      document.layers.select_layer(document.layers.find_layer(origin->layer_name).value_or(0));
      notices_->add_notice(Notice::Kind::success, std::format("Restored the work on {}.", document.get_name()));
    };
  });
}

void DocumentLoader::open_clipboard(fs::path image_directory) {
  run_read_task(
      "Pasting…", [this, directory = std::move(image_directory)](const std::stop_token&) -> TaskTracker::Completion {
        const PastedFiles pasted = read_clipboard(directory);
        if (pasted.paths.empty()) throw Error("The clipboard holds neither an image nor files.");
        if (!pasted.is_new_file) return [this, pasted] { open_paths(pasted.paths, /*restores_provenance=*/true); };
        const auto read_time = std::chrono::system_clock::now();
        const OpenResult opened = gui::open_paths(pasted.paths);
        if (std::error_code ignored; opened.images.empty()) fs::remove(pasted.paths.front(), ignored);
        return [this, opened, read_time, locations = resolve_locations(opened)] {
          // Otherwise the task's own write counts as a change of the file.
          task_start_time_ = read_time;
          add_documents(opened, locations, initial_recipe_, initial_pixel_size_);
          if (opened.images.empty()) return;
          // The image may exist nowhere else, so it counts as an edit and is offered again.
          Document& document = *documents_->get_current_document();
          document.history =
              History(document, std::chrono::time_point_cast<EditTime::duration>(std::chrono::system_clock::now()));
        };
      });
}

void DocumentLoader::open_sample(const Sample& sample) {
  run_read_task("Opening…", [this, sample](const std::stop_token&) {
    const fs::path path = extract_sample(sample);
    return [this, opened = gui::open_paths({&path, 1}), sample] {
      add_documents(opened, std::array{ImageLocation{sample.file_name}}, sample.get_steps());
    };
  });
}

void DocumentLoader::reopen_document() {
  // The file may have changed while it was closed.
  if (documents_->reopen_document()) reload_document(*documents_->get_current_document(), false);
}

void DocumentLoader::add_documents(const OpenResult& opened, std::span<const ImageLocation> locations,
                                   const Recipe& recipe, const InitialPixelSize& pixel_size) {
  for (const std::string& error : opened.errors) notices_->add_notice(Notice::Kind::error, error);
  for (const std::string& note : opened.notes) notices_->add_notice(Notice::Kind::warning, note);
  if (opened.images.empty()) return;

  std::optional<size_t> first_index;
  DocumentIndices indices = index_documents();
  // A file of an open group selects the group.
  DocumentIndices member_indices;
  for (const auto& [index, document] : documents_->get_documents() | std::views::enumerate) {
    if (!document.get_info().group) continue;
    for (const fs::path& member : document.get_info().group->files) member_indices.emplace(member, index);
  }
  std::vector<ImageLocation> ungrouped_locations;
  Edits edits{LayerList(recipe)};
  for (const auto& [file, location] : std::views::zip(opened.images, locations)) {
    const auto size_override = pixel_size.get_override(*file);
    if (!size_override) notices_->add_notice(Notice::Kind::error, size_override.error());
    edits.pixel_size_override = size_override.value_or(std::nullopt);
    const size_t old_count = documents_->get_documents().size();
    const auto member = member_indices.find(location.path);
    const bool is_member = member != member_indices.end();
    const size_t index = is_member ? member->second : insert_document(file, location, edits, indices);
    if (!is_member) ungrouped_locations.push_back(location);
    Document& document = documents_->get_documents()[index];
    if (index == old_count) document.needs_initial_plane = file->get_info().is_z_stack;
    first_index = first_index.value_or(index);
    if (!opened.recipe) continue;
    load_recipe_layers(document, edits.layers);
    document.history.record_edits(document);
  }
  documents_->select_document(*first_index);
  find_group_offer_async(ungrouped_locations);
  validate_files_async({opened.images.begin() + 1, opened.images.end()});
}

void DocumentLoader::choose_initial_plane() {
  Document* current = documents_->get_current_document();
  if (!current || !std::exchange(current->needs_initial_plane, false)) return;
  run_read_task("", [this, file = current->file, start = current->plane](const std::stop_token& stop) {
    return [this, file, start, plane = find_plane_with_signal(*file, stop)] {
      // The user may have chosen a plane meanwhile.
      if (Document* document = documents_->find_document(*file); document && document->plane == start)
        document->plane = plane;
    };
  });
}

DocumentLoader::DocumentIndices DocumentLoader::index_documents() const {
  DocumentIndices indices;
  for (size_t i = 0; i < documents_->get_documents().size(); ++i)
    indices.emplace(documents_->get_documents()[i].location.path, i);
  return indices;
}

size_t DocumentLoader::insert_document(const std::shared_ptr<const ImageFile>& file, const ImageLocation& location,
                                       const Edits& edits, DocumentIndices& indices) {
  read_queue_.post_task([this, file, time = task_start_time_](const std::stop_token&) {
    watcher_.watch_file(file->get_path(), time);
    for (const fs::path& companion : file->get_info().companion_files) watcher_.watch_file(companion, time);
  });
  const auto [entry, is_new] = indices.emplace(location.path, documents_->get_documents().size());
  if (is_new) documents_->add_document({file, edits});
  // Reopening a path loads the file's current content and preserves the document's edits.
  replace_file(documents_->get_documents()[entry->second], file, location);
  return entry->second;
}

void DocumentLoader::reload_file(const fs::path& path) {
  for (const Document& document : documents_->get_documents()) {
    if (document.file->get_path() == path || std::ranges::contains(document.get_info().companion_files, path))
      reload_document(document, true);
  }
}

void DocumentLoader::reload_document(const Document& stale_document, bool has_changed) {
  run_read_task("", [this, stale_file = stale_document.file, old_location = stale_document.location,
                     has_changed](const std::stop_token&) {
    const FileGroup* group = stale_file->get_info().group.get();
    const auto file =
        std::make_shared<const ImageFile>(group ? open_file_group(*group) : ImageFile(stale_file->get_path()));
    const bool is_sample = old_location.path.is_relative();
    return
        [this, file, old_location, has_changed, location = is_sample ? old_location : resolve_image_location(*file)] {
          const std::span<Document> documents = documents_->get_documents();
          const auto document = std::ranges::find_if(documents, [&](const Document& other) {
            return other.file->get_path() == file->get_path() &&
                   other.location.path.filename() == old_location.path.filename();
          });
          if (document == documents.end()) return;
          replace_file(*document, file, location);
          if (!has_changed) return;
          // Other documents share one message, so replacing a directory produces a single notice.
          notices_->add_notice(Notice::Kind::success,
                               &*document == documents_->get_current_document()
                                   ? std::format("Reloaded {}, which has changed.", document->get_name())
                                   : "Reloaded other images that have changed.");
        };
  });
}

void DocumentLoader::load_ground_truth(const fs::path& path, Size plane_size, std::optional<bool> is_inverted) {
  const Document& current = *documents_->get_current_document();
  run_read_task("Opening…", [this, file = current.file, plane = current.plane, is_inverted, plane_size,
                             path = make_absolute_path(path)](const std::stop_token&) {
    return [this, file,
            truth = std::make_shared<const GroundTruth>(read_ground_truth(path, plane, plane_size, is_inverted))] {
      if (Document* document = documents_->find_document(*file)) document->ground_truth = truth;
    };
  });
}

void DocumentLoader::validate_files_async(std::vector<std::shared_ptr<const ImageFile>> files) {
  run_read_task("", [this, files = std::move(files)](const std::stop_token& stop) {
    size_t pixel_count = 0;
    for (const auto& file : files) {
      pixel_count += file->get_info().size.get_area();
      if (pixel_count > max_validated_pixel_count || stop.stop_requested()) break;
      try {
        file->decode_plane(0);
      } catch (const FileError& error) {
        event_queue_->post_callback([this, file, message = std::string(error.what())] {
          if (Document* document = documents_->find_document(*file)) document->is_unreadable = true;
          notices_->add_notice(Notice::Kind::error, message);
        });
      }
    }
    return [] {};
  });
}

fs::path DocumentLoader::extract_sample(const Sample& sample) {
  if (!sample_directory_) sample_directory_.emplace();
  return sample.extract_file(sample_directory_->get_path());
}

void DocumentLoader::make_sample_thumbnails(Evaluator& evaluator, Size size,
                                            std::function<void(const std::vector<Thumbnail>&)> on_complete) {
  run_read_task("", [this, &evaluator, size, on_complete = std::move(on_complete)](const std::stop_token&) {
    std::vector<Thumbnail> thumbnails;
    for (const Sample& sample : get_samples()) {
      thumbnails.push_back(make_thumbnail(evaluator, std::make_shared<const ImageFile>(extract_sample(sample)), size));
    }
    return [on_complete, thumbnails] { on_complete(thumbnails); };
  });
}

}  // namespace limen::gui
