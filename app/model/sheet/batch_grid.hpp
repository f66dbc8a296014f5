#pragma once

#include <span>

#include "app/model/document/document_list.hpp"
#include "app/model/session/compute_context.hpp"
#include "app/model/sheet/batch_export.hpp"
#include "app/model/sheet/batch_previewer.hpp"
#include "app/model/sheet/outlier_score.hpp"

namespace limen::gui {

/// The results of all open images, recomputed as the steps change. UI thread only.
class BatchGrid {
 public:
  struct Tile {
    std::shared_ptr<const ImageFile> file;
    /// The latest result. It may be stale; see `is_current`.
    std::optional<TileResult> result = {};
    bool is_current = false;
    OutlierScore outlier_score = {};
    /// Increases with each result. The tile with the lowest number is recomputed first, so none starves during a drag.
    size_t sequence_number = 0;
  };

  BatchGrid(DocumentList& documents, ComputeContext& compute, PriorityScheduler& scheduler)
      : documents_(&documents), compute_(&compute), previewer_(compute.get_evaluator(), scheduler) {}

  bool is_shown() const { return is_shown_ && documents_->get_current_document(); }
  void show_grid();
  /// Drops the pending jobs and retains the results.
  void hide_grid();

  /// Call once per frame while shown, before reading the tiles. Indices [`first`, `end`) of get_display_order() get
  /// thumbnails and are computed first. `is_order_locked` defers reordering by new outlier scores.
  void update_tiles(size_t first, size_t end, Size max_size, bool is_order_locked);

  /// One tile per document.
  std::span<const Tile> get_tiles() const { return tiles_; }
  /// Document indices in display order.
  std::span<const size_t> get_display_order() const { return display_order_; }
  size_t get_pending_tile_count() const { return pending_count_; }
  size_t count_outlier_tiles() const;
  /// Whether results or outlier scores are pending.
  bool is_busy() const { return is_shown() && (pending_count_ > 0 || needs_outlier_update_); }

  /// The layers that the sheet runs on a document, with the one that its tile shows selected: the layer that has the
  /// name of the current image's selected one, or else the document's own choice.
  LayerList make_document_layers(size_t document_index) const;
  /// What Export all runs: all of make_document_layers() for each document.
  std::vector<ExportJob> make_export_jobs() const;

  /// Whether each image runs its own steps, instead of the current image's steps combined with its own regions. By
  /// default true whenever another image has steps of its own.
  bool is_using_own_steps() const { return uses_own_steps_; }
  /// A value of false lasts only until the grid is hidden or another image becomes current.
  void choose_own_steps(bool uses_own_steps);

  /// The steps that a tile was previewed with, where they differ from its document's steps.
  struct StepSuggestion {
    std::string source_name;
    LayerList layers;
    /// The edits of the tile's document at the time of open_document().
    std::shared_ptr<const Edits> target_edits;
  };

  /// Makes the document current, without editing it.
  void open_document(size_t document_index);
  /// Null unless the document selected by open_document() is current and has not been edited since.
  const StepSuggestion* get_suggestion() const;
  void dismiss_suggestion() { suggestion_.reset(); }

  bool sorts_outliers_first = false;
  ExportChoice export_choice{"mask", "objects", "summary"};

 private:
  /// The inputs that determine a document's job, in a form that is cheap to compare.
  struct JobKey {
    std::shared_ptr<const ImageFile> file;
    int plane;
    std::optional<PixelSize> pixel_size;
    std::shared_ptr<const Edits> edits;

    bool operator==(const JobKey&) const = default;
  };

  void update_step_source();
  /// sync_with_documents() and take_results() return whether anything changed.
  bool sync_with_documents();
  bool take_results();
  EvaluationRequest make_tile_request(size_t document_index) const;
  bool is_current_job(const EvaluationRequest& request, size_t document_index) const;
  void post_jobs();
  void update_outlier_scores();
  void update_display_order();

  DocumentList* documents_;
  ComputeContext* compute_;
  bool uses_own_steps_ = true;
  bool prefers_own_steps_ = false;
  /// The inputs of the `uses_own_steps_` decision: each document's edits, with null for the current document.
  std::vector<std::shared_ptr<const Edits>> other_edits_;
  std::optional<StepSuggestion> suggestion_;
  std::vector<JobKey> keys_;
  /// The current image's, when `keys_` was made.
  LayerList layers_;
  std::vector<Tile> tiles_;
  /// By image id.
  std::map<uint64_t, size_t> tile_indices_;
  std::vector<size_t> display_order_;
  std::vector<size_t> visible_indices_;
  Size max_size_;
  size_t pending_count_ = 0;
  size_t result_count_ = 0;
  bool is_shown_ = false;
  bool needs_outlier_update_ = false;
  bool is_sorted_outliers_first_ = false;
  BatchPreviewer previewer_;
};

}  // namespace limen::gui
