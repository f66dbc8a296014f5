#include "app/model/preview/preview.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <format>
#include <utility>

#include "app/io/image_file.hpp"
#include "gpu/analysis/channel_selection.hpp"
#include "gpu/analysis/stains.hpp"
#include "gpu/ops/operators.hpp"
#include "gpu/recipe/step_order.hpp"
#include "gpu/recipe/step_text.hpp"

namespace limen::gui {
namespace {

/// The fraction of pixels that may saturate at each end of the contrast range.
constexpr double saturated_fraction = 0.0005;

/// Above this count, objects are measured by a background query instead.
constexpr uint32_t max_live_object_count = 50'000;

/// A non-null `stack_histogram` determines the contrast.
DisplayImage make_gray_display_image(const GrayImage& gray, const Histogram* stack_histogram) {
  const Histogram& histogram = stack_histogram ? *stack_histogram : gray.get_histogram();
  const Contrast contrast = compute_auto_contrast(histogram);
  const Contrast full_range = histogram.get_bin_count() < 2
                                  ? contrast
                                  : Contrast{float(histogram.get_min_value()), float(histogram.get_max_value())};
  return {{gray.get_image()}, gray.get_valid_mask(), contrast, full_range};
}

SliderContext make_base_slider_context(const StepResult& step_result) {
  return {.size = step_result.gray.get_size(), .channel_count = int(step_result.source.channels.size())};
}

ValueRange compute_channel_range(const StepResult& step_result) {
  ValueRange range = step_result.unfiltered.get_value_range();
  for (const AnyImage& channel : step_result.source.channels) {
    range.merge_range(
        channel.get_backend().get_pixel_ops().compute_value_range(channel, step_result.unfiltered.get_valid_mask()));
  }
  return range;
}

void precompute_statistics(const StepResult& step_result) {
  step_result.gray.get_histogram();
  step_result.gray.get_valid_pixel_count();
  if (!step_result.mask) return;
  step_result.mask.get_pixel_count();
  step_result.mask.get_label_map();
}

BitMask compute_rejected_mask(const Preview& preview) {
  const std::span<const StepResult> step_results = preview.get_step_results();
  BitMask rejected;
  for (size_t i = 0; i < std::min(preview.options.inspected_step_count.value_or(preview.completed_step_count),
                                  preview.completed_step_count);
       ++i) {
    const Step& step = preview.get_steps()[i];
    if (get_step_info(step).rejection == Rejection::none) continue;
    const BitMask removed = step_results[i].mask.get_bits() - step_results[i + 1].mask.get_bits();
    rejected = unite_masks(rejected, removed);
  }
  return rejected && count_set_pixels(rejected) > 0 ? rejected : BitMask();
}

std::string describe_layer_failure(const LayerResult& layer) try {
  if (layer.failure) std::rethrow_exception(layer.failure);
  return {};
} catch (const OperationCancelled&) {
  return "Cancelled. Change a step to run it again.";
} catch (const Error& error) {
  return error.what();
}

/// The steps that chose the channel after `steps`, which have run in layer `layer_index`. A layer that copies another
/// uses that layer's channel unless it chooses its own.
Steps collect_channel_steps(const Recipe& recipe, size_t layer_index, std::span<const Step> steps) {
  for (const Step& step : steps) {
    if (get_step_family(step) == Family::channel) return {step};
    if (get_step_family(step) != Family::labels) continue;
    if (const std::optional<size_t> input_index = resolve_input_layer(recipe, layer_index, step)) {
      return collect_channel_steps(recipe, *input_index, recipe.layers[*input_index].steps);
    }
  }
  return {};
}

/// The histogram of the z stack on the channel that `steps` select; null if the plane stands alone or it fails.
std::shared_ptr<const Histogram> find_stack_histogram(Preview& preview, Evaluator& evaluator,
                                                      std::span<const Step> steps, const EvaluationOptions& options) {
  if (preview.has_stack_contrast_failed || preview.request.image->get_stack_depth() == 1) return nullptr;
  // Without the regions, so that dragging one does not count the stack again.
  EvaluationRequest request = preview.request;
  request.recipe = collect_channel_steps(preview.request.recipe, preview.options.layer_index, steps);
  try {
    const Evaluation channel = evaluator.evaluate_plane(request);
    preview.evaluation.cache_entries.append_range(channel.cache_entries);
    return evaluator.get_stack_histogram(channel, 0, channel.layers.front().get_completed_step_count(),
                                         {false, Exclusion::padding}, options);
  } catch (const DeviceError&) {
    throw;
  } catch (const Error&) {
    preview.has_stack_contrast_failed = true;
  } catch (const OperationCancelled&) {
    preview.has_stack_contrast_failed = true;
  }
  return nullptr;
}

void make_display_images(Preview& preview, Evaluator& evaluator, const EvaluationOptions& options) {
  const StepResult& displayed = preview.get_displayed_result();
  const std::span displayed_steps =
      std::span(preview.get_steps()).first(&displayed - preview.get_step_results().data());
  // All planes of a z stack share one contrast; otherwise empty planes would show amplified noise.
  const auto channel_histogram = find_stack_histogram(preview, evaluator, displayed_steps, options);
  const auto make_gray_image = [&](const StepResult& result) {
    if (!result.apply_gray_steps) return make_gray_display_image(result.gray, channel_histogram.get());
    // Filtering a whole stack only for its contrast would be too slow, but the threshold may have done so.
    const bool is_threshold_input =
        result.gray.get_image().get_data_address() == preview.final_result.gray.get_image().get_data_address();
    return make_gray_display_image(result.gray,
                                   is_threshold_input ? preview.final_result.stack_histogram.get() : nullptr);
  };
  // A stain's densities give no contrast for the colours, so use the last result before the stain was separated.
  const StepResult* original = &displayed;
  while (!get_stain_name(original->unfiltered).empty()) --original;
  preview.original = make_original_display_image(*original, original == &displayed ? channel_histogram.get() : nullptr);
  preview.filtered = make_gray_image(preview.final_result);
  preview.filtered.value_offset = preview.final_result.value_offset;
  preview.displayed = preview.options.inspected_step_count ? make_gray_image(displayed) : preview.filtered;
  preview.displayed.value_offset = displayed.value_offset;
  preview.original.value_offset = displayed.source.value_offset;
}

void make_composite_channels(Preview& preview, Evaluator& evaluator, const EvaluationOptions& options) {
  const StepResult& input = preview.get_input_result();
  for (const int channel : preview.options.composite_channels) {
    if (input.source.is_rgb || channel >= std::ssize(input.source.channels)) return;
    const auto gray = evaluator.get_derived_value<GrayImage>(input, channel, [&] {
      GrayImage extracted = extract_gray_image(input.source, channel);
      extracted.get_histogram();
      extracted.get_backend().synchronize_stream();  // Other threads may read the cached value.
      return extracted;
    });
    preview.evaluation.cache_entries.push_back(gray);
    const Step channel_step = parse_step(std::format("channel number={}", channel + 1));
    DisplayImage& image = preview.composite_channels[channel];
    image = make_gray_display_image(*gray, find_stack_histogram(preview, evaluator, {&channel_step, 1}, options).get());
    image.value_offset = input.source.value_offset;
  }
}

SliderContext make_slider_context(Preview& preview, Evaluator& evaluator, size_t step_index) {
  const Step& step = preview.get_steps()[step_index];
  const StepResult& input = preview.get_step_results()[std::min(step_index, preview.completed_step_count)];
  SliderContext context = make_base_slider_context(input);
  if (const std::optional<MeasureLimits> limits = get_measure_limits(step); limits && input.mask) {
    const uint64_t variant = make_key(limits->measure, limits->channel.value_or(0), limits->is_in_pixels);
    context.measure_histogram = evaluator.get_derived_value<MeasureHistogram>(
        input, variant, [&] { return compute_measure_histogram(*limits, input); });
    context.value_range = context.measure_histogram->range;
    return context;
  }
  if (std::ranges::none_of(get_step_fields(step),
                           [](const Field& field) { return depends_on_value_range(field.param.scale); })) {
    return context;
  }
  context.value_offset = input.value_offset;
  if (get_step_family(step) == Family::colour) {
    const StepResult& image = preview.get_input_result();
    const auto range = evaluator.get_derived_value<ValueRange>(image, 0, [&] { return compute_channel_range(image); });
    preview.evaluation.cache_entries.push_back(range);
    context.value_range = *range;
  } else {
    context.value_range = input.gray.get_value_range();
  }
  return context;
}

struct CountingTime {
  double milliseconds;
};

CountingTime count_objects(const StepResult& result) {
  const std::unique_ptr<StreamTimer> timer = result.gray.get_backend().start_timer();
  result.mask.get_label_map();
  timer->stop_timer();
  return {timer->get_milliseconds()};
}

/// Sets the members that only some views and tabs use.
void make_view_extras(Preview& preview, Evaluator& evaluator) {
  const auto get_cached = [&]<class Compute>(const StepResult& source, Compute compute) {
    const auto value = evaluator.get_derived_value<std::invoke_result_t<Compute>>(source, 0, [&] {
      auto computed = compute();
      source.gray.get_backend().synchronize_stream();  // Other threads may read the cached value.
      return computed;
    });
    preview.evaluation.cache_entries.push_back(value);
    return *value;
  };
  const StepResult& input = preview.get_input_result();
  if (input.source.is_rgb)
    preview.contrasting_colour = get_cached(input, [&] { return choose_contrasting_colour(input.source); });
  const StepResult& result = preview.final_result;
  if (preview.options.includes_surface && result.compute_surface) {
    const StepResult& threshold = *std::ranges::find_if(
        preview.get_step_results(), [](const StepResult& other) { return bool(other.compute_surface); });
    preview.surface = get_cached(threshold, [&] { return compute_bounded_surface(threshold); });
  }
  try {
    if (const std::optional<View> view = preview.options.computed_view)
      preview.view_pixels = compute_view_pixels(*view, result);
  } catch (const StepError& error) {
    preview.view_error = error.what();
  }
}

/// Computes all members from `preview.request` and `preview.options`.
void fill_preview(Preview& preview, Evaluator& evaluator, const EvaluationOptions& options) {
  // The input is loaded first, so that the reported time excludes decoding.
  EvaluationRequest input_request = preview.request;
  input_request.recipe = {};
  const Evaluation input = evaluator.evaluate_plane(input_request);
  const auto start_time = std::chrono::steady_clock::now();

  preview.evaluation = evaluator.evaluate_plane(preview.request, options);
  for (const LayerResult& layer : preview.evaluation.layers) {
    preview.layer_errors.push_back(describe_layer_failure(layer));
    const StepResult& result = layer.get_last_result();
    if (!result.mask) continue;
    const auto counting = evaluator.get_derived_value<CountingTime>(result, 0, [&] { return count_objects(result); });
    preview.evaluation.cache_entries.push_back(counting);
    preview.counting_milliseconds += counting->milliseconds;
  }
  const size_t layer_index = preview.options.layer_index;
  preview.error = preview.layer_errors[layer_index];
  if (preview.evaluation.layers[layer_index].failure) preview.outcome = Preview::Outcome::step_failed;
  preview.final_result = preview.get_step_results().back();
  preview.completed_step_count = preview.get_step_results().size() - 1;

  precompute_statistics(preview.final_result);
  precompute_statistics(preview.get_displayed_result());
  make_display_images(preview, evaluator, options);
  make_composite_channels(preview, evaluator, options);
  make_view_extras(preview, evaluator);
  preview.rejected_objects = compute_rejected_mask(preview);
  for (size_t i = 0; i < preview.get_steps().size(); ++i) {
    preview.slider_contexts.push_back(make_slider_context(preview, evaluator, i));
  }
  LayerTables tables(preview.evaluation);
  if (preview.options.includes_measurements && preview.final_result.mask &&
      preview.final_result.mask.get_label_map().count <= max_live_object_count) {
    preview.measurements = measure_table_columns(tables, layer_index);
  }
  preview.table = compute_table_preview(tables, layer_index);
  if (!preview.table.rules.empty())
    preview.table.channel_names = get_image_file(*preview.request.image).get_info().channel_names;
  preview.evaluation.get_backend().synchronize_stream();
  preview.duration_ms =
      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_time).count();
}

}  // namespace

Contrast compute_auto_contrast(const Histogram& histogram) {
  if (histogram.get_bin_count() < 2) {
    // Constant image: draw 0 as black, and any other value as mid-gray to distinguish it from an empty image.
    const auto value = float(histogram.get_min_value());
    return value == 0 ? Contrast{0, 1} : Contrast{value - std::abs(value), value + std::abs(value)};
  }
  const int black = histogram.find_quantile_bin(saturated_fraction);
  const int white = histogram.find_quantile_bin(1 - saturated_fraction);
  if (black == white) return {float(histogram.get_min_value()), float(histogram.get_max_value())};
  return {float(histogram.get_bin_value(black)), float(histogram.get_bin_value(white))};
}

DisplayImage make_original_display_image(const StepResult& step_result, const Histogram* stack_histogram) {
  DisplayImage display_image = make_gray_display_image(step_result.unfiltered, stack_histogram);
  const std::vector<AnyImage>& channels = step_result.source.channels;
  if (step_result.find_channel_number()) return display_image;
  display_image.channels.assign(channels.begin(), channels.begin() + 3);
  // A positive black level would shift hues, and 8-bit colour needs no contrast stretch.
  const bool is_8_bit = std::holds_alternative<Image<uint8_t>>(display_image.channels.front());
  for (Contrast* contrast : {&display_image.contrast, &display_image.full_range}) {
    *contrast = is_8_bit ? Contrast{} : Contrast{std::min(contrast->black, 0.F), contrast->white};
  }
  return display_image;
}

double Preview::compute_total_milliseconds() const {
  double total = counting_milliseconds;
  for (const LayerResult& layer : evaluation.layers) {
    for (const StepTiming& timing : layer.step_timings) total += timing.milliseconds;
  }
  return total;
}

SliderContext Preview::get_slider_context(size_t step_index) const {
  return step_index < slider_contexts.size() ? slider_contexts[step_index] : make_base_slider_context(final_result);
}

std::optional<PixelProvenance> Preview::find_pixel_provenance(int x, int y) const {
  using enum PixelProvenance::Kind;
  const std::span<const StepResult> step_results = get_step_results();
  const auto is_valid_pixel = [&](const GrayImage& gray) {
    return !gray.get_valid_mask() || gray.get_valid_mask().fetch_bit(x, y);
  };
  if (!final_result.mask || !is_valid_pixel(final_result.unfiltered)) return {};
  if (!is_valid_pixel(final_result.gray)) {
    size_t step_index = completed_step_count - 1;
    while (step_index > 0 && !is_valid_pixel(step_results[step_index].gray)) --step_index;
    return PixelProvenance{excluded, step_index};
  }
  const bool is_set = final_result.mask.get_bits().fetch_bit(x, y);
  size_t step_index = completed_step_count - 1;
  for (; step_results[step_index].mask; --step_index) {
    if (step_results[step_index].mask.get_bits().fetch_bit(x, y) != is_set)
      return PixelProvenance{is_set ? added : removed, step_index};
  }
  return PixelProvenance{is_set ? selected : not_selected, step_index};
}

std::span<const Estimate> Preview::get_estimates(size_t step_index) const {
  if (step_index >= completed_step_count) return {};
  const std::span<const StepResult> step_results = get_step_results();
  return std::span(step_results[step_index + 1].estimates).subspan(step_results[step_index].estimates.size());
}

std::string Preview::describe_provenance(const PixelProvenance& provenance) const {
  // In the order of PixelProvenance::Kind.
  constexpr std::array verbs{"Left out", "Selected", "Not selected", "Added", "Dropped"};
  return std::format("{} by {}", verbs.at(size_t(provenance.kind)),
                     get_step_info(get_steps()[provenance.step_index]).title);
}

Preview compute_preview(Evaluator& evaluator, const EvaluationRequest& request, const PreviewOptions& options,
                        EvaluationOptions evaluation_options, const Preview* previous) try {
  evaluation_options.keeps_partial_results = true;
  return evaluator.run_with_cpu_fallback(request, [&] {
    Preview preview{request, options};
    preview.has_stack_contrast_failed =
        previous && previous->request.image == request.image && previous->has_stack_contrast_failed;
    fill_preview(preview, evaluator, evaluation_options);
    return preview;
  });
} catch (const std::bad_alloc&) {
  const FileError error(get_image_file(*request.image).get_path(), "not enough memory");
  return {request, options, Preview::Outcome::unreadable, error.what()};
} catch (const std::exception& error) {
  return {request, options, Preview::Outcome::unreadable, error.what()};
}

}  // namespace limen::gui
