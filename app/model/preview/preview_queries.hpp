#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/model/preview/object_table.hpp"
#include "app/model/preview/thumbnail.hpp"
#include "app/model/session/session.hpp"
#include "app/model/tasks/async_query.hpp"
#include "app/tuning/colours.hpp"
#include "app/tuning/gallery.hpp"
#include "app/tuning/performance.hpp"
#include "app/tuning/sensitivity.hpp"
#include "app/tuning/threshold_sweep.hpp"

namespace limen::gui {

/// A recipe that fits the examples better than the current one. Nothing is edited until it is applied.
struct RecipeProposal {
  struct Score {
    ConfusionCounts confusion;
    MaskStatistics statistics;
  };

  Steps steps;
  /// Empty if the current steps give no mask.
  std::optional<Score> before;
  Score after;
  /// The pixels that applying it would select, and those that it would deselect.
  BitMask added_pixels;
  BitMask removed_pixels;
};

/// Background analyses of the displayed image. A query runs only while a panel requests it in each frame. Its result is
/// empty if it does not apply to the current steps.
class PreviewQueries {
 public:
  explicit PreviewQueries(Session& session) : session_(&session) {}

  QueryResult<Sensitivity> request_sensitivity();
  /// Sweeps the levels from `low` to `high` that lie within the image's contrast range or, for a local threshold, the
  /// full range of its primary parameter.
  QueryResult<ThresholdSweep> request_sweep(double low, double high);
  /// The level that the global threshold `method` would find in place of the current threshold, in file units.
  QueryResult<double> request_method_level(const Step& method);
  /// Of the displayed image's back end.
  QueryResult<double> request_peak_bandwidth();
  /// Runs again only when `run_number` changes.
  QueryResult<BackendComparison> request_backend_comparison(int run_number);
  QueryResult<Gallery> request_gallery();
  QueryResult<ObjectTable> request_table(SortOrder order);
  QueryResult<ColourHistogram> request_colour_histogram();
  /// Only one runs at a time, so request the first missing thumbnail.
  QueryResult<Thumbnail> request_thumbnail(const std::shared_ptr<const ImageFile>& file, Size size);

  /// Starts fitting the current image's steps to its examples. Any change of the steps cancels it.
  void start_fitting();
  void cancel_fitting() { fit_key_.reset(); }
  /// The completed fraction, or empty if no fit is running.
  std::optional<double> get_fit_progress() const { return fit_key_ ? std::optional(fit_progress_) : std::nullopt; }
  /// Describes the fit for the current steps and examples; empty if there is none.
  std::string_view get_fit_description() const {
    return has_current_fit() ? std::string_view(completed_fit_->description) : "";
  }
  /// Null unless fitting found a better recipe for the current steps and examples.
  const RecipeProposal* get_proposal() const { return has_current_fit() ? completed_fit_->proposal.get() : nullptr; }
  /// Requires a non-null get_proposal().
  void apply_proposal();
  void discard_proposal() { completed_fit_.reset(); }

  /// Compares the displayed mask with the examples. Null if either is missing. Throws DeviceError.
  const ErrorMasks* get_error_masks();

  /// Call begin_frame() before, and end_frame() after, drawing the panels.
  void begin_frame(bool is_dragging = false);
  void end_frame();
  bool is_busy() const;

 private:
  /// Returns the preview if all its steps ran and produced a mask, and otherwise null.
  const Preview* get_completed_preview() const;
  bool has_current_fit() const;
  void update_fitting();
  std::array<AsyncQuery*, 10> get_queries() {
    return {&sensitivity_query_, &sweep_query_, &gallery_query_, &table_query_,      &colour_query_,
            &thumbnail_query_,   &fit_query_,   &method_query_,  &comparison_query_, &bandwidth_query_};
  }
  AsyncQuery make_query(Priority priority) { return {session_->event_queue, session_->scheduler, priority}; }
  /// A task that calls `compute_result(evaluator, evaluation, layer_index, context)` with the preview's results, and
  /// moves the image to the CPU if the GPU fails.
  AsyncQuery::Task make_task(const Preview& preview, const auto& compute_result) const;
  /// The same for `compute_result(runner, report_progress)`, which may call `report_progress(partial_result,
  /// fraction)`.
  AsyncQuery::Task make_variation_task(const Preview& preview, const auto& compute_result) const;

  /// What a fit is computed for.
  struct FitInput {
    EvaluationRequest request;
    size_t layer_index = 0;

    bool operator==(const FitInput&) const = default;
  };
  FitInput make_fit_input() const;

  Session* session_;
  AsyncQuery sensitivity_query_ = make_query(Priority::sensitivity);
  AsyncQuery sweep_query_ = make_query(Priority::sweep);
  AsyncQuery gallery_query_ = make_query(Priority::gallery);
  AsyncQuery table_query_ = make_query(Priority::table);
  AsyncQuery colour_query_ = make_query(Priority::colours);
  AsyncQuery thumbnail_query_ = make_query(Priority::thumbnail);
  AsyncQuery method_query_ = make_query(Priority::method_level);
  AsyncQuery comparison_query_ = make_query(Priority::backend_comparison);
  AsyncQuery bandwidth_query_ = make_query(Priority::bandwidth);
  AsyncQuery fit_query_ = make_query(Priority::fitting);
  /// The last displayed table, in object order. Cached so that sorting does not repeat the measurements.
  ObjectTable unsorted_table_;
  /// Its image, plane and layer.
  uint64_t unsorted_input_key_ = 0;
  /// The results of all layers that `unsorted_table_` was measured from.
  uint64_t unsorted_key_ = 0;
  bool is_table_requested_ = false;

  std::optional<FitInput> fit_key_;
  int fit_count_ = 0;
  double fit_progress_ = 0;

  struct CompletedFit {
    /// The inputs of the fit.
    FitInput input;
    std::vector<Stroke> strokes;
    std::shared_ptr<const GroundTruth> ground_truth;
    std::string description;
    std::shared_ptr<const RecipeProposal> proposal;
  };
  std::optional<CompletedFit> completed_fit_;

  struct Comparison {
    std::vector<Stroke> strokes;
    std::shared_ptr<const GroundTruth> ground_truth;
    uint64_t input_key;
    std::optional<int> channel;
    TrainingExamples examples;
    /// The StepResult::cache_key of the result that `error_masks` describes.
    uint64_t result_key = 0;
    ErrorMasks error_masks = {};
  };
  std::optional<Comparison> comparison_;
};

}  // namespace limen::gui
