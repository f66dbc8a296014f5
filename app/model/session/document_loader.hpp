#pragma once

#include <chrono>
#include <filesystem>
#include <span>
#include <unordered_map>
#include <utility>

#include "app/base/temporary_directory.hpp"
#include "app/model/document/document_list.hpp"
#include "app/model/preview/thumbnail.hpp"
#include "app/model/session/file_watcher.hpp"
#include "app/model/session/group_offer.hpp"
#include "app/model/session/initial_pixel_size.hpp"
#include "app/model/session/opening.hpp"
#include "app/model/session/samples.hpp"
#include "app/model/tasks/task_tracker.hpp"

namespace limen::gui {

/// What a restore does to an open image whose edits are newer than the stored ones.
enum class RestoreMode { keep_newer, replace_newer };

/// Opens, restores and reloads documents. Files are read in the background, and callbacks run on the UI thread.
class DocumentLoader {
 public:
  DocumentLoader(DocumentList& documents, NoticeList& notices, PriorityScheduler& scheduler, TaskTracker& tasks,
                 UiEventQueue& event_queue, Recipe initial_recipe);

  /// Images, directories and recipes. A recipe applies to the images that come with it, or else to the current one,
  /// and to those opened later. With `restores_provenance`, a single mask or label image that Limen exported stands
  /// for the image and recipe that produced it.
  void open_paths(std::vector<std::filesystem::path> paths, bool restores_provenance = false);
  /// Opens the files that the clipboard names, or its image, which is stored in `image_directory`.
  void open_clipboard(std::filesystem::path image_directory);
  void open_sample(const Sample& sample);
  /// See DocumentList::reopen_document().
  void reopen_document();
  /// Opens the images with their edits, as one undo entry. `on_restored` gets those that were restored completely.
  void restore_snapshot(SessionSnapshot snapshot, RestoreMode mode,
                        std::function<void(std::vector<StoredImage>)> on_restored);
  /// For the current plane of the current document. See read_ground_truth().
  void load_ground_truth(const std::filesystem::path& path, Size plane_size, std::optional<bool> is_inverted = {});
  void make_sample_thumbnails(Evaluator& evaluator, Size size,
                              std::function<void(const std::vector<Thumbnail>&)> on_complete);
  /// Starts the search for the plane with the most signal, if the current document is a z stack that needs it.
  void choose_initial_plane();

  /// Null unless there is an offer that concerns the current document.
  GroupOffer* get_group_offer();
  /// Offers to group all open files by a pattern that the user types.
  void request_group_offer();
  /// Replaces the documents of the files that match the offer's pattern by one for each group. An invalid pattern is
  /// reported, and the offer stays.
  void accept_group_offer();
  void dismiss_group_offer() { group_offer_.reset(); }
  /// Replaces every grouped document by its files.
  void ungroup_documents();

  /// Applies to files opened after this call.
  void set_initial_pixel_size(InitialPixelSize pixel_size) { initial_pixel_size_ = std::move(pixel_size); }
  /// The files and directories that were opened since the last call, as absolute paths.
  std::vector<std::filesystem::path> take_opened_paths() { return std::exchange(opened_paths_, {}); }

  /// The initial directory for file dialogs.
  const std::filesystem::path& get_working_directory() const { return working_directory_; }
  void set_working_directory(std::filesystem::path directory) { working_directory_ = std::move(directory); }

 private:
  /// The index of each document, by `location.path`.
  using DocumentIndices = std::unordered_map<std::string, size_t>;

  struct LoadedImage {
    std::shared_ptr<const ImageFile> file;
    StoredImage image;
    /// False if its ground truth could not be read.
    bool is_complete = false;
  };

  void run_read_task(std::string activity_text, TaskTracker::Task task);
  /// `locations` has one entry for each of `opened.images`.
  void add_documents(const OpenResult& opened, std::span<const ImageLocation> locations, const Recipe& recipe,
                     const InitialPixelSize& pixel_size = {});
  DocumentIndices index_documents() const;
  /// Adds the file, or assigns it to the document at `location`, and returns that document's index.
  size_t insert_document(const std::shared_ptr<const ImageFile>& file, const ImageLocation& location,
                         const Edits& edits, DocumentIndices& indices);
  /// Reloads each document that is read from `path`.
  void reload_file(const std::filesystem::path& path);
  void reload_document(const Document& stale_document, bool has_changed);
  void find_group_offer_async(std::span<const ImageLocation> new_locations);
  void add_groups(const OpenedGroups& opened);
  void validate_files_async(std::vector<std::shared_ptr<const ImageFile>> files);
  /// Returns the images that were restored completely.
  std::vector<StoredImage> add_loaded_images(std::span<const LoadedImage> loaded_images, RestoreMode mode,
                                             const std::filesystem::path& current_path);
  /// Only for tasks on `read_queue_`.
  std::filesystem::path extract_sample(const Sample& sample);

  DocumentList* documents_;
  NoticeList* notices_;
  TaskTracker* tasks_;
  UiEventQueue* event_queue_;
  Recipe initial_recipe_;
  InitialPixelSize initial_pixel_size_;
  std::filesystem::path working_directory_ = ".";
  std::vector<std::filesystem::path> opened_paths_;
  std::optional<GroupOffer> group_offer_;
  /// When the task whose completion is running started, which is before it read any file.
  std::chrono::system_clock::time_point task_start_time_;
  std::optional<TemporaryDirectory> sample_directory_;
  FileWatcher watcher_;
  TaskQueue read_queue_;
};

}  // namespace limen::gui
