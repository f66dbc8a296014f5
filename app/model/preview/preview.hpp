#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/model/editing/measure_histogram.hpp"
#include "app/model/editing/slider_scale.hpp"
#include "app/model/preview/object_table.hpp"
#include "app/model/preview/overlay_colour.hpp"
#include "app/model/preview/table_preview.hpp"
#include "app/model/preview/view_pixels.hpp"
#include "gpu/eval/evaluator.hpp"

namespace limen::gui {

/// The pixel values that are drawn black and white.
struct Contrast {
  float black = 0;
  float white = 255;
};

/// Returns a contrast range between two extreme quantiles of `histogram`, so that hot pixels do not darken the image.
Contrast compute_auto_contrast(const Histogram& histogram);

/// Channels ready to be drawn: one for gray, three for colour.
struct DisplayImage {
  std::vector<AnyImage> channels;
  BitMask valid;
  Contrast contrast;
  /// The minimum and maximum pixel value.
  Contrast full_range;
  /// Added to the pixels to convert them to file units.
  double value_offset = 0;
};

/// Returns the selected channel, or the RGB channels that the gray image was mixed from. A non-null `stack_histogram`
/// determines the contrast.
DisplayImage make_original_display_image(const StepResult& step_result, const Histogram* stack_histogram = nullptr);

/// Additional outputs that the UI requests with a preview. They do not affect the result.
struct PreviewOptions {
  /// The layer that the preview describes.
  size_t layer_index = 0;
  /// Display the result after this number of steps.
  std::optional<size_t> inspected_step_count = {};
  bool includes_measurements = false;
  bool includes_surface = false;
  /// Set only to a view with ViewInfo::is_computed.
  std::optional<View> computed_view = {};
  /// See Composite::list_drawn_channels().
  std::vector<int> composite_channels = {};

  bool operator==(const PreviewOptions&) const = default;
};

/// The step that last changed a pixel of the mask.
struct PixelProvenance {
  enum class Kind { excluded, selected, not_selected, added, removed };

  Kind kind;
  /// Index into the steps that ran.
  size_t step_index;

  bool operator==(const PixelProvenance&) const = default;
};

/// The results of a request. Histograms and counts are precomputed, so the UI thread reads them without waiting.
/// Unless stated otherwise, its members describe the layer `options.layer_index`.
struct Preview {
  enum class Outcome {
    completed,
    /// `final_result` is the result of the first `completed_step_count` steps.
    step_failed,
    /// There is no image to display.
    unreadable,
  };

  EvaluationRequest request = {};
  PreviewOptions options = {};
  Outcome outcome = Outcome::completed;
  std::string error = {};

  /// Of all layers; empty without an image.
  Evaluation evaluation = {};
  /// For each layer, why one of its steps failed; otherwise empty.
  std::vector<std::string> layer_errors = {};
  /// The last of get_step_results().
  StepResult final_result = {};
  size_t completed_step_count = 0;
  /// `original` and `displayed` are made from get_displayed_result().
  DisplayImage original = {};
  DisplayImage displayed = {};
  /// The threshold's input.
  DisplayImage filtered = {};
  /// Those of `options.composite_channels` that the plane has, by their 0-based index.
  std::map<int, DisplayImage> composite_channels = {};
  /// The objects removed for their size, shape or position. A null mask if there are none.
  BitMask rejected_objects = {};
  /// One per step, computed from its input. Steps after a failure use `final_result`.
  std::vector<SliderContext> slider_contexts = {};
  /// Null unless `options.includes_measurements` is set and there are at most `max_live_object_count` objects.
  std::shared_ptr<const Measurements> measurements = {};
  TablePreview table = {};
  /// Of `options.computed_view`. Empty if that does not apply; `view_error` then gives the reason.
  ViewPixels view_pixels = {};
  std::string view_error = {};
  /// Null unless `options.includes_surface` is set and the threshold is local. See compute_bounded_surface().
  AnyImage surface = {};
  /// See choose_contrasting_colour().
  int contrasting_colour = contrasting_colours.front();
  /// The time of counting the objects of all layers.
  double counting_milliseconds = 0;
  /// The time that this preview took, without what was cached.
  double duration_ms = 0;
  /// Whether the histogram of the z stack failed or was cancelled, so that each plane has its own contrast.
  bool has_stack_contrast_failed = false;

  bool has_image() const { return outcome == Outcome::completed || outcome == Outcome::step_failed; }
  const Steps& get_steps() const { return request.recipe.layers[options.layer_index].steps; }
  /// The input, then the result of each step that ran.
  std::span<const StepResult> get_step_results() const { return evaluation.layers[options.layer_index].results; }
  /// The time that the step took when it was last computed; std::nullopt if it has not run.
  std::optional<double> get_step_milliseconds(size_t step_index) const {
    if (step_index >= completed_step_count) return {};
    return evaluation.layers[options.layer_index].step_timings[step_index].milliseconds;
  }
  /// The time of all steps of all layers, cached or not, and of counting their objects.
  double compute_total_milliseconds() const;
  /// The image after the geometry steps. All later results have its size.
  const StepResult& get_input_result() const {
    const std::vector<StepResult>& results = evaluation.layers.front().results;
    return results[std::min(request.recipe.get_geometry_steps().size(), results.size() - 1)];
  }
  const StepResult& get_displayed_result() const {
    return get_step_results()[std::min(options.inspected_step_count.value_or(completed_step_count),
                                       completed_step_count)];
  }
  SliderContext get_slider_context(size_t step_index) const;
  /// Returns the parameters that the step estimated from the image.
  std::span<const Estimate> get_estimates(size_t step_index) const;
  /// What the automatic parameters of the step came to.
  std::span<const ResolvedValue> get_resolved_values(size_t step_index) const {
    if (step_index >= completed_step_count) return {};
    return get_step_results()[step_index + 1].resolved_values;
  }
  /// Empty if no threshold has run or the pixel is invalid. Throws DeviceError.
  std::optional<PixelProvenance> find_pixel_provenance(int x, int y) const;
  /// Such as "Added by Fill holes".
  std::string describe_provenance(const PixelProvenance& provenance) const;
};

/// Failures and cancellation are recorded in the result. `previous` is null or the last preview, which need not be of
/// the same image.
Preview compute_preview(Evaluator& evaluator, const EvaluationRequest& request, const PreviewOptions& options,
                        EvaluationOptions evaluation_options = {}, const Preview* previous = nullptr);

}  // namespace limen::gui
