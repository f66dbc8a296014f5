#pragma once

#include "gpu/eval/evaluator.hpp"

namespace limen {

/// One thread's evaluation of one plane.
class Evaluator::PlaneRun {
 public:
  /// Keeps a reference to `options`.
  PlaneRun(Evaluator& evaluator, EvaluationRequest request, const EvaluationOptions& options);

  Evaluation evaluate_layers() &&;
  /// The histogram of several planes after `steps`, whose result on this plane is `result`.
  std::shared_ptr<const Histogram> get_stack_histogram(std::span<const Step> steps, const StepResult& result,
                                                       const StackQuery& query);

 private:
  struct CachedResult {
    StepResult result;
    /// Null once `milliseconds` is set, which happens before the result is published.
    std::unique_ptr<StreamTimer> timer = {};
    double milliseconds = 0;
  };

  struct StackHistogram {
    Histogram histogram;
    /// The value offset that `histogram` is relative to.
    double value_offset = 0;
  };

  /// The cached result for `key`, or else that of `compute`.
  const CachedResult& get_result(uint64_t key, const std::function<StepResult()>& compute);
  /// Null unless this run computed it.
  const CachedResult* find_unpublished_result(uint64_t key) const;
  StepResult load_input();
  void evaluate_layer(size_t layer_index);
  void evaluate_step(size_t layer_index, size_t step_index);
  /// This plane of `labels`, which must have `expected_size`.
  MultiChannelImage read_label_plane(const std::shared_ptr<const ImageSource>& labels, Size expected_size);
  StackHistogram count_stack(std::span<const Step> steps, const StackQuery& query, int first_plane, int plane_count);
  void evict_intermediate_images();
  void report_progress(double fraction) const;
  void publish_results();

  Evaluator* evaluator_;
  const EvaluationOptions* options_;
  std::shared_ptr<ImageCache> image_cache_;
  Backend* backend_ = nullptr;
  Evaluation evaluation_;
  /// Computed here, and possibly still in progress on the back end.
  std::vector<std::shared_ptr<CachedResult>> unpublished_;
  size_t total_step_count_ = 0;
  size_t completed_step_count_ = 0;
};

}  // namespace limen
