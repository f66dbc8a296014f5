#pragma once

#include <map>
#include <mutex>
#include <set>

#include "app/base/priority_scheduler.hpp"
#include "app/model/preview/preview.hpp"
#include "app/model/preview/thumbnail.hpp"
#include "gpu/analysis/totals.hpp"

namespace limen::gui {

/// An image and its mask, each scaled to fit a tile.
struct TileThumbnails {
  Thumbnail original;
  /// The threshold's input. Empty if that is the original image.
  Thumbnail filtered = {};
  /// White, with the mask's coverage as alpha. Empty if there is no mask.
  Thumbnail mask = {};
};

struct TileJob {
  /// The tile shows its last layer.
  EvaluationRequest request;
  /// The maximum size of the thumbnails. Without it, only the totals are computed.
  std::optional<Size> max_size;

  bool operator==(const TileJob&) const = default;
};

struct TileResult {
  TileJob request;
  std::optional<Totals> counts = {};
  /// The error, or the result's note.
  std::string message = {};
  std::shared_ptr<const TileThumbnails> thumbnails = {};
};

/// Previews many images at full resolution, one after another in the background. It retains the results of the visible
/// ones within the Evaluator's memory budget, so that a slider recomputes only the steps from its own on.
class BatchPreviewer {
 public:
  BatchPreviewer(Evaluator& evaluator, PriorityScheduler& scheduler)
      : evaluator_(&evaluator), queue_(scheduler, Priority::tiles) {}
  BatchPreviewer(const BatchPreviewer&) = delete;
  BatchPreviewer& operator=(const BatchPreviewer&) = delete;
  ~BatchPreviewer() { post_jobs({}, {}); }

  /// Replaces the jobs that have not started. Without visible images, all retained results are freed.
  void post_jobs(std::vector<TileJob> jobs, std::set<uint64_t> visible_image_ids);
  /// The results completed since the last call.
  std::vector<TileResult> take_results();

 private:
  TileResult run_tile_job(const TileJob& job, const std::stop_token& stop);
  void retain_preview(Preview preview);

  Evaluator* evaluator_;
  /// By image id. Only for tasks.
  std::map<uint64_t, Preview> retained_previews_;

  std::mutex mutex_;
  std::set<uint64_t> visible_image_ids_;
  std::optional<TileJob> active_job_;
  std::vector<TileResult> results_;

  TaskQueue queue_;
};

}  // namespace limen::gui
