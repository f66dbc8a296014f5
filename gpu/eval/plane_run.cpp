#include "gpu/eval/plane_run.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "gpu/analysis/channel_selection.hpp"
#include "gpu/eval/image_cache.hpp"
#include "gpu/filters/sample/exclusion.hpp"
#include "gpu/filters/sample/outliers.hpp"
#include "gpu/ops/pixel_ops.hpp"
#include "gpu/recipe/step_order.hpp"

namespace limen {
namespace {

uint64_t make_pixel_size_key(const PixelSize& size) { return make_key(size.width, size.height, size.unit); }

StepResult make_input_result(const MultiChannelImage& image, Backend& backend, std::optional<int> channel,
                             const ImageScale& scale) {
  StepResult input;
  input.source = image.transfer_to_backend(backend);
  input.requested_channel = channel;
  input.pixel_size = scale.pixel;
  input.native_pixel_size = scale.native;
  input.set_source_channel(extract_gray_image(input.source, channel));
  return input;
}

/// An error in a step's label image is an error of the step, and not one of the evaluated image's file.
auto call_with_label_context(const Step& step, auto&& operation) try {
  return operation();
} catch (const Error& error) {
  throw StepError(std::format("{}: {}", get_step_info(step).id, error.what()));
}

}  // namespace

Evaluator::PlaneRun::PlaneRun(Evaluator& evaluator, EvaluationRequest request, const EvaluationOptions& options)
    : evaluator_(&evaluator),
      options_(&options),
      image_cache_(evaluator.get_image_cache(request.image, evaluator.get_memory_budget(get_cpu_backend()) / 8)),
      evaluation_{std::move(request), {}, {image_cache_}} {
  evaluation_.request.plane = evaluation_.request.plane.value_or(0);
  for (const Layer& layer : evaluation_.request.recipe.layers) total_step_count_ += layer.steps.size();
}

Evaluation Evaluator::PlaneRun::evaluate_layers() && {
  const Recipe& recipe = evaluation_.request.recipe;
  options_->keeps_partial_results ? check_layer_names(recipe) : check_recipe(recipe);
  try {
    evaluation_.layers.push_back({{load_input()}});
    evaluate_layer(0);
    const size_t geometry_count = recipe.get_geometry_steps().size();
    for (size_t layer_index = 1; layer_index < recipe.layers.size(); ++layer_index) {
      const LayerResult& first = evaluation_.layers.front();
      const bool has_input = first.get_completed_step_count() >= geometry_count;
      evaluation_.layers.push_back(has_input ? LayerResult{{first.results[geometry_count]}}
                                             : LayerResult{{first.get_last_result()}, {}, first.failure});
      if (has_input) evaluate_layer(layer_index);
    }
  } catch (const DeviceError&) {
    throw;
  } catch (...) {
    // Kernels may still read cached inputs, which another thread frees once this run has released them.
    if (backend_) backend_->synchronize_stream();
    throw;
  }
  publish_results();
  return std::move(evaluation_);
}

StepResult Evaluator::PlaneRun::load_input() {
  const EvaluationRequest& request = evaluation_.request;
  const ImageScale scale = request.get_plane_scale(*request.plane);
  const BackendChoice choice = evaluator_->resolve_backend_choice(request);
  const uint64_t key = make_key(request.image->get_id(), *request.plane, request.channel.value_or(-1), choice,
                                make_pixel_size_key(scale.pixel), make_pixel_size_key(scale.native));
  const CachedResult& input = get_result(key, [&] {
    // Decoding comes first, so that it overlaps the start of CUDA.
    const MultiChannelImage image = image_cache_->planes.get_plane(*request.plane);
    backend_ = &evaluator_->settings_.select_backend(choice);
    StepResult result = make_input_result(image, *backend_, request.channel, scale);
    result.plane = *request.plane;
    return result;
  });
  backend_ = &input.result.gray.get_backend();
  return input.result;
}

void Evaluator::PlaneRun::evaluate_layer(size_t layer_index) {
  const Recipe& recipe = evaluation_.request.recipe;
  const auto record_failure = [&] {
    if (!options_->keeps_partial_results) throw;
    evaluation_.layers[layer_index].failure = std::current_exception();
  };
  try {
    for (size_t index = 0; index < recipe.layers[layer_index].steps.size(); ++index) evaluate_step(layer_index, index);
  } catch (const DeviceError&) {
    throw;
  } catch (const StepError& error) {
    if (!options_->keeps_partial_results) throw StepError(add_layer_context(recipe, layer_index, error.what()));
    record_failure();
  } catch (const Error&) {
    record_failure();
  } catch (const OperationCancelled&) {
    record_failure();
  }
}

void Evaluator::PlaneRun::evaluate_step(size_t layer_index, size_t step_index) {
  const Recipe& recipe = evaluation_.request.recipe;
  const Step& step = recipe.layers[layer_index].steps[step_index];
  LayerResult& layer = evaluation_.layers[layer_index];
  if (options_->keeps_partial_results) check_step(recipe, layer_index, step_index);

  uint64_t key = make_key(layer.get_last_result().cache_key, step.get_key());
  const std::optional<size_t> input_index = resolve_input_layer(recipe, layer_index, step);
  if (input_index) {
    const LayerResult& input = evaluation_.layers[*input_index];
    const std::string& name = recipe.layers[*input_index].name;
    if (input.failure) throw StepError(std::format("{}: layer '{}' has no result", get_step_info(step).id, name));
    // Table steps change no object, so moving the limit of a class recomputes no other layer.
    const Steps& input_steps = recipe.layers[*input_index].steps;
    const auto object_step_count = std::ranges::find(input_steps, Family::table, get_step_family) - input_steps.begin();
    key = make_key(key, input.results[object_step_count].cache_key, name);
  }
  std::shared_ptr<const ImageSource> labels;
  if (const std::string pattern = get_label_file_pattern(step); !pattern.empty()) {
    labels = call_with_label_context(step, [&] { return evaluation_.request.image->open_label_image(pattern); });
    evaluation_.cache_entries.push_back(evaluator_->get_image_cache(labels, 0));
    key = make_key(key, labels->get_id());
  }

  bool is_cached = true;
  const CachedResult& cached = get_result(key, [&] {
    is_cached = false;
    const StepResult& before = layer.get_last_result();
    StepResult result = before;
    if (input_index) {
      result.input_layer_name = recipe.layers[*input_index].name;
      result.input_layer = &evaluation_.layers[*input_index].get_last_result();
    }
    MultiChannelImage label_image;
    if (labels) {
      label_image =
          call_with_label_context(step, [&] { return read_label_plane(labels, before.get_warp().source_size); });
      result.label_image = &label_image;
    }
    std::shared_ptr<const Histogram> stack_histogram = before.stack_histogram;
    if (get_step_family(step) == Family::global) {
      result.get_stack_histogram = [&](const StackQuery& query) {
        return stack_histogram =
                   get_stack_histogram(recipe.collect_leading_steps(layer_index, step_index), before, query);
      };
    }
    apply_step(step, result);
    result.stack_histogram = std::move(stack_histogram);
    result.get_stack_histogram = nullptr;
    result.input_layer_name = {};
    result.input_layer = nullptr;
    result.label_image = nullptr;
    return result;
  });
  layer.results.push_back(cached.result);
  layer.step_timings.push_back({cached.milliseconds, is_cached});
  ++completed_step_count_;
  if (!is_cached && get_step_family(step) == Family::prepare) evict_intermediate_images();
}

MultiChannelImage Evaluator::PlaneRun::read_label_plane(const std::shared_ptr<const ImageSource>& labels,
                                                        Size expected_size) {
  MultiChannelImage image = evaluator_->get_image_cache(labels, 0)->planes.get_plane(*evaluation_.request.plane);
  if (image.get_size() == expected_size) return image;
  throw Error(std::format("{}: has {} x {} pixels, but the image has {} x {}", labels->get_display_name(),
                          image.get_size().width, image.get_size().height, expected_size.width, expected_size.height));
}

const Evaluator::PlaneRun::CachedResult& Evaluator::PlaneRun::get_result(uint64_t key,
                                                                         const std::function<StepResult()>& compute) {
  if (const CachedResult* unpublished = find_unpublished_result(key)) return *unpublished;
  std::shared_ptr<const CachedResult> entry = evaluator_->cache_.find_value<const CachedResult>(key);
  if (!entry) {
    // The input is loaded even after a cancellation, so that a partial evaluation has an image.
    if (backend_) report_progress(double(completed_step_count_) / double(total_step_count_));
    std::unique_ptr<StreamTimer> timer =
        backend_ && evaluator_->settings_.measures_time ? backend_->start_timer() : nullptr;
    CachedResult computed{compute(), std::move(timer)};
    if (computed.timer) computed.timer->stop_timer();
    computed.result.cache_key = key;
    entry = unpublished_.emplace_back(std::make_shared<CachedResult>(std::move(computed)));
  }
  evaluation_.cache_entries.push_back(entry);
  return *entry;
}

const Evaluator::PlaneRun::CachedResult* Evaluator::PlaneRun::find_unpublished_result(uint64_t key) const {
  const auto entry = std::ranges::find(unpublished_, key, [](const auto& cached) { return cached->result.cache_key; });
  return entry == unpublished_.end() ? nullptr : entry->get();
}

std::shared_ptr<const Histogram> Evaluator::PlaneRun::get_stack_histogram(std::span<const Step> steps,
                                                                          const StepResult& result,
                                                                          const StackQuery& query) {
  const EvaluationRequest& request = evaluation_.request;
  const int plane_count = query.spans_file ? request.image->get_plane_count() : request.image->get_stack_depth();
  if (plane_count == 1) return nullptr;
  const int first_plane = *request.plane / plane_count * plane_count;
  uint64_t key = make_key(request.image->get_id(), first_plane, plane_count, request.channel.value_or(-1),
                          query.exclusion, get_pixel_aspect(result.pixel_size));
  for (const Step& step : steps) key = make_key(key, step.get_key());

  std::shared_ptr<const StackHistogram> stack = evaluator_->cache_.find_value<const StackHistogram>(key);
  if (!stack) {
    backend_ = &result.gray.get_backend();
    stack = std::make_shared<const StackHistogram>(count_stack(steps, query, first_plane, plane_count));
    evaluator_->cache_.insert_value(key, stack);
  }
  image_cache_->retain_histogram(stack);
  if (stack->value_offset == result.value_offset) return {stack, &stack->histogram};
  auto shifted = std::make_shared<Histogram>(stack->histogram);
  shifted->origin += stack->value_offset - result.value_offset;
  return shifted;
}

Evaluator::PlaneRun::StackHistogram Evaluator::PlaneRun::count_stack(std::span<const Step> steps,
                                                                     const StackQuery& query, int first_plane,
                                                                     int plane_count) {
  const ImageScale scale = evaluation_.request.get_plane_scale(*evaluation_.request.plane);
  StackHistogram stack;
  stack.histogram = make_histogram([&](const PlaneVisitor& visit) {
    std::optional<bool> are_floats;
    for (int plane = first_plane; plane < first_plane + plane_count; ++plane) {
      report_progress(double(plane - first_plane) / plane_count);
      StepResult result =
          make_input_result(image_cache_->planes.get_plane(plane), *backend_, evaluation_.request.channel, scale);
      for (const Step& step : steps) apply_step(step, result);
      apply_exclusion(result, query.exclusion);
      const GrayImage source = get_level_source(result, query.exclusion);
      AnyImage image = source.get_image();
      if (are_floats.value_or(image.is_float()) != image.is_float()) {
        throw StepError("the planes mix whole numbers and floats, so they have no common histogram; use scope=plane");
      }
      are_floats = image.is_float();
      if (plane == first_plane) stack.value_offset = result.value_offset;
      if (result.value_offset != stack.value_offset) {
        image = backend_->get_pixel_ops().apply_unary_op(image,
                                                         Rescale{float(stack.value_offset - result.value_offset), 1});
      }
      visit(image, source.get_valid_mask());
    }
  });
  return stack;
}

void Evaluator::PlaneRun::evict_intermediate_images() {
  const size_t budget = evaluator_->get_memory_budget(*backend_);
  size_t retained_bytes = 0;
  // The last gray image of each layer is in use, even where another layer has it as an intermediate.
  std::set<uint64_t> counted_keys;
  for (size_t layer_index = 0; layer_index < evaluation_.layers.size(); ++layer_index) {
    const Steps& steps = evaluation_.request.recipe.layers[layer_index].steps;
    const std::vector<StepResult>& results = evaluation_.layers[layer_index].results;
    size_t index = results.size() - 1;
    while (index > 0 && get_step_family(steps[index - 1]) != Family::prepare) --index;
    counted_keys.insert(results[index].cache_key);
  }
  // From the newest image to the oldest.
  for (size_t layer_index = evaluation_.layers.size(); layer_index-- > 0;) {
    const Steps& steps = evaluation_.request.recipe.layers[layer_index].steps;
    const std::vector<StepResult>& results = evaluation_.layers[layer_index].results;
    for (size_t index = results.size() - 1; index-- > 0;) {
      const StepResult& result = results[index + 1];
      if (get_step_family(steps[index]) != Family::prepare || !counted_keys.insert(result.cache_key).second) continue;
      retained_bytes += result.gray.get_byte_count();
      if (retained_bytes <= budget || result.gray.get_byte_count() == 0) continue;
      // Another thread's stream may be reading a published image.
      if (!backend_->is_host() && !find_unpublished_result(result.cache_key)) continue;
      backend_->synchronize_stream();  // Kernels of this thread may still read the image.
      result.gray.evict_pixels([before = results[index], step = steps[index]] {
        StepResult recomputed = before;
        apply_step(step, recomputed);
        return recomputed.gray.get_image();
      });
    }
  }
}

void Evaluator::PlaneRun::report_progress(double fraction) const {
  if (options_->stop.stop_requested()) throw OperationCancelled();
  if (!options_->on_progress) return;
  backend_->synchronize_stream();
  options_->on_progress(fraction);
}

void Evaluator::PlaneRun::publish_results() {
  // Other threads have their own streams, and may use an entry as soon as it is in the cache.
  backend_->synchronize_stream();
  for (const auto& entry : unpublished_) {
    if (const auto timer = std::move(entry->timer)) entry->milliseconds = timer->get_milliseconds();
    evaluator_->cache_.insert_value<const CachedResult>(entry->result.cache_key, entry);
  }
  for (LayerResult& layer : evaluation_.layers) {
    for (size_t i = 0; i < layer.step_timings.size(); ++i) {
      if (const CachedResult* computed = find_unpublished_result(layer.results[i + 1].cache_key))
        layer.step_timings[i].milliseconds = computed->milliseconds;
    }
  }
}

}  // namespace limen
