#include "app/model/preview/preview_queries.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <format>

#include "app/tuning/recipe_fitting.hpp"
#include "app/tuning/stroke_refinement.hpp"
#include "gpu/core/hashing.hpp"
#include "gpu/ops/operators.hpp"

namespace limen::gui {
namespace {

/// After this time the sweep is not refined further, which limits the load on slow machines.
constexpr std::chrono::seconds sweep_timeout(5);

template <class Result>
AsyncQuery::SharedResult make_shared_result(Result result) {
  return std::make_shared<const Result>(std::move(result));
}

uint64_t make_input_key(const Preview& preview) {
  return make_key(preview.get_input_result().cache_key, preview.options.layer_index);
}

/// A hash of the names and last results of the first `layer_count` layers.
uint64_t make_layers_key(const Preview& preview, size_t layer_count) {
  KeyBuilder key;
  for (size_t i = 0; i < layer_count; ++i) {
    key.add_value(preview.request.recipe.layers[i].name)
        .add_value(preview.evaluation.layers[i].get_last_result().cache_key);
  }
  return key.get_key();
}

/// For a query that runs `steps` in the preview's layer, and also depends on `parameters`.
QueryKey make_query_key(const Preview& preview, std::span<const Step> steps, const auto&... parameters) {
  uint64_t key = make_key(make_layers_key(preview, preview.options.layer_index), parameters...);
  for (const Step& step : steps) key = make_key(key, step.get_key());
  return {make_input_key(preview), key};
}

/// Whether a step on this image may take a noticeable part of a frame.
bool has_slow_steps(const GrayImage& gray) {
  return gray.get_size().get_area() > (gray.get_backend().is_host() ? 1'000'000 : 16'000'000);
}

struct FitQueryResult {
  std::vector<Stroke> strokes;
  std::shared_ptr<const GroundTruth> ground_truth;
  /// Null if the current steps fit best.
  std::shared_ptr<const RecipeProposal> proposal;
};

/// Converts an automatic threshold on a stack to a manual one. It was fitted to one plane's histogram, and the stack
/// histogram would give a different level.
Steps pin_stack_threshold(VariationRunner& runner, Steps steps, const ImageInfo& info) {
  const Step& threshold = *find_threshold_step(steps);
  if (!find_role_field(threshold, Role::method) || info.get_plane_count() == 1) return steps;
  const std::optional<Field> scope = find_role_field(threshold, Role::scope);
  if (!scope || (!info.is_z_stack && scope->value != double(Scope::stack))) return steps;
  const std::optional<Step> manual = make_manual_threshold(runner.run_steps(steps));
  return manual ? insert_or_replace_step(steps, *manual) : steps;
}

std::shared_ptr<const RecipeProposal> make_proposal(VariationRunner& runner, const Steps& steps,
                                                    const TrainingExamples& examples) {
  const StepResult before = runner.get_baseline_result();
  const StepResult after = runner.run_steps(steps);
  const auto compute_score = [&](const StepResult& step_result) {
    const TrainingExamples valid_examples =
        examples.restrict_to_valid(step_result.gray.get_backend(), step_result.gray.get_valid_mask());
    return RecipeProposal::Score{compare_with_examples(step_result.mask.get_bits(), valid_examples).confusion,
                                 compute_mask_statistics(step_result)};
  };
  RecipeProposal proposal{steps, {}, compute_score(after), after.mask.get_bits(), {}};
  if (before.mask) {
    proposal.before = compute_score(before);
    proposal.added_pixels = after.mask.get_bits() - before.mask.get_bits();
    proposal.removed_pixels = before.mask.get_bits() - after.mask.get_bits();
  }
  runner.run_checkpoint();
  return std::make_shared<const RecipeProposal>(std::move(proposal));
}

std::string describe_threshold(const Steps& steps, const ImageInfo& info) {
  const Step& threshold = *find_threshold_step(steps);
  std::string text(get_step_info(threshold).title);
  if (const auto method = find_role_field(threshold, Role::method))
    text += std::format(" ({})", method->format_value());
  if (const std::optional<int> channel = StepList(steps).get_channel();
      channel && *channel <= info.get_channel_count()) {
    text += std::format(" on {}", info.channel_names[*channel - 1]);
  }
  return text;
}

}  // namespace

AsyncQuery::Task PreviewQueries::make_task(const Preview& preview, const auto& compute_result) const {
  return [&evaluator = session_->compute.get_evaluator(), evaluation = preview.evaluation,
          layer_index = preview.options.layer_index, compute_result](const AsyncQuery::Context& context) {
    try {
      return compute_result(evaluator, evaluation, layer_index, context);
    } catch (const DeviceError& error) {
      evaluator.move_to_cpu(*evaluation.request.image, error.what());
      throw;
    }
  };
}

AsyncQuery::Task PreviewQueries::make_variation_task(const Preview& preview, const auto& compute_result) const {
  return make_task(preview, [compute_result](Evaluator& evaluator, const Evaluation& evaluation, size_t layer_index,
                                             const AsyncQuery::Context& context) {
    VariationRunner runner(evaluator, evaluation, layer_index, context.evaluation_options);
    return compute_result(runner, [&](const auto& partial_result, double fraction_done) {
      context.report_progress(fraction_done, [&] { return make_shared_result(partial_result); });
    });
  });
}

const Preview* PreviewQueries::get_completed_preview() const {
  const Preview* preview = session_->previews.get_displayed_preview();
  return preview && preview->outcome == Preview::Outcome::completed && preview->final_result.mask ? preview : nullptr;
}

QueryResult<Sensitivity> PreviewQueries::request_sensitivity() {
  const Preview* preview = get_completed_preview();
  const Step* threshold = preview ? find_threshold_step(preview->get_steps()) : nullptr;
  if (!threshold) return {};
  const auto perturbation =
      choose_perturbation(*threshold, preview->final_result, session_->documents.get_current_document()->perturbation);
  if (!perturbation) return {};
  return sensitivity_query_.request_result<Sensitivity>(
      make_query_key(*preview, preview->get_steps(), perturbation->margin), [&] {
        return make_variation_task(*preview, [perturbation](VariationRunner& runner, auto&&) {
          return make_shared_result(*compute_sensitivity(runner, perturbation));
        });
      });
}

QueryResult<ThresholdSweep> PreviewQueries::request_sweep(double low, double high) {
  const Preview* preview = get_completed_preview();
  if (!preview || !find_threshold_step(preview->get_steps()) ||
      preview->final_result.gray.get_histogram().get_bin_count() < 2)
    return {};
  const Steps& steps = preview->get_steps();
  const Step threshold = *find_threshold_step(steps);
  SweepRange sweep_range{low, high, compute_intensity_step(preview->final_result.gray.get_histogram()), {}};
  if (get_step_family(threshold) == Family::local) {
    const PrimaryParameter primary_parameter = get_primary_parameter(threshold, preview->final_result.gray);
    sweep_range = {primary_parameter.low, primary_parameter.high, primary_parameter.unit,
                   [=](double value) { return primary_parameter.set_clamped_value(threshold, value); }};
  } else if (preview->final_result.threshold_bounds) {
    sweep_range.make_threshold = [=, step_result = preview->final_result](double level) {
      return make_threshold_at_level(threshold, step_result, level);
    };
    // Restrict the sweep to the contrast range; otherwise hot pixels would leave few points in the relevant levels.
    if (const Contrast contrast = preview->filtered.contrast; low < contrast.white && high > contrast.black) {
      sweep_range.low = std::max<double>(low, contrast.black);
      sweep_range.high = std::min<double>(high, contrast.white);
    }
  } else {
    return {};
  }
  // The key excludes the current level, so dragging the level does not invalidate the sweep.
  const QueryKey query_key =
      make_query_key(*preview, insert_or_replace_step(steps, sweep_range.make_threshold(sweep_range.low)),
                     sweep_range.low, sweep_range.high);
  return sweep_query_.request_result<ThresholdSweep>(query_key, [&] {
    return make_variation_task(*preview, [sweep_range](VariationRunner& runner, auto&& on_progress) {
      return make_shared_result(compute_threshold_sweep(runner, sweep_range, sweep_timeout, on_progress));
    });
  });
}

QueryResult<double> PreviewQueries::request_method_level(const Step& method) {
  const Preview* preview = get_completed_preview();
  if (!preview) return {};
  Steps steps = insert_or_replace_step(preview->get_steps(), method);
  std::erase_if(steps, [](const Step& step) { return get_step_family(step) >= Family::mask; });
  return method_query_.request_result<double>(make_query_key(*preview, steps), [&] {
    return make_variation_task(*preview, [steps](VariationRunner& runner, auto&&) {
      const std::optional<double> level = runner.run_steps(steps).get_threshold();
      return level ? make_shared_result(*level) : nullptr;
    });
  });
}

QueryResult<double> PreviewQueries::request_peak_bandwidth() {
  const Preview* preview = session_->previews.get_displayed_preview();
  if (!preview) return {};
  return bandwidth_query_.request_result<double>({make_input_key(*preview)}, [&]() -> AsyncQuery::Task {
    return [&backend = preview->evaluation.get_backend()](const AsyncQuery::Context&) {
      return make_shared_result(backend.get_peak_bandwidth());
    };
  });
}

QueryResult<BackendComparison> PreviewQueries::request_backend_comparison(int run_number) {
  const Preview* preview = session_->previews.get_displayed_preview();
  if (!preview) return {};
  return comparison_query_.request_result<BackendComparison>({make_input_key(*preview), make_key(run_number)}, [&] {
    return make_task(
        *preview, [](Evaluator&, const Evaluation& evaluation, size_t, const AsyncQuery::Context& context) {
          return make_shared_result(compare_backends(evaluation, [&] { context.evaluation_options.on_progress(0); }));
        });
  });
}

QueryResult<Gallery> PreviewQueries::request_gallery() {
  const Preview* preview = session_->previews.get_displayed_preview();
  if (!preview) return {};
  // Of the threshold, only its side matters.
  const Steps& steps = preview->get_steps();
  const int side = get_stated_foreground(steps) ? int(*get_stated_foreground(steps)) : -1;
  return gallery_query_.request_result<Gallery>(
      make_query_key(*preview, insert_or_replace_step(steps, make_default_steps().front()), side), [&] {
        return make_variation_task(*preview, [](VariationRunner& runner, auto&& on_progress) {
          return make_shared_result(compare_methods(runner, on_progress));
        });
      });
}

QueryResult<ObjectTable> PreviewQueries::request_table(SortOrder order) {
  const Preview* preview = get_completed_preview();
  if (!preview) return {};
  is_table_requested_ = true;
  // Later layers add columns for their children.
  const uint64_t table_key =
      make_key(make_layers_key(*preview, preview->evaluation.layers.size()), make_input_key(*preview));
  const uint64_t result_key = preview->final_result.cache_key;
  const auto store_unsorted = [&](const std::shared_ptr<const Measurements>& measurements) {
    unsorted_table_ = {result_key, measurements};
    unsorted_key_ = table_key;
    unsorted_input_key_ = make_input_key(*preview);
  };
  if (preview->measurements) store_unsorted(preview->measurements);
  const auto cached = unsorted_key_ == table_key ? unsorted_table_.measurements : nullptr;
  if (cached && order == SortOrder{}) return {&unsorted_table_, true};

  auto query_result = table_query_.request_result<ObjectTable>(
      make_query_key(*preview, {}, table_key, order.column, order.is_descending), [&] {
        return make_task(
            *preview, [=](Evaluator&, const Evaluation& evaluation, size_t layer_index, const AsyncQuery::Context&) {
              LayerTables tables(evaluation);
              return make_shared_result(
                  sort_table({result_key, cached ? cached : measure_table_columns(tables, layer_index)}, order));
            });
      });
  if (query_result && query_result.is_current) store_unsorted(query_result->measurements);
  if (!query_result && unsorted_table_.measurements && unsorted_input_key_ == make_input_key(*preview)) {
    query_result.result = &unsorted_table_;
  }
  return query_result;
}

QueryResult<ColourHistogram> PreviewQueries::request_colour_histogram() {
  const Preview* preview = session_->previews.get_displayed_preview();
  if (!preview || !preview->final_result.source.is_rgb) return {};
  Steps regions = preview->get_steps();
  std::erase_if(regions, [](const Step& step) { return get_step_family(step) != Family::region; });
  return colour_query_.request_result<ColourHistogram>(make_query_key(*preview, regions), [&] {
    return make_task(
        *preview, [](Evaluator&, const Evaluation& evaluation, size_t layer_index, const AsyncQuery::Context&) {
          return make_shared_result(compute_colour_histogram(evaluation.layers[layer_index].get_last_result()));
        });
  });
}

QueryResult<Thumbnail> PreviewQueries::request_thumbnail(const std::shared_ptr<const ImageFile>& file, Size size) {
  return thumbnail_query_.request_result<Thumbnail>(
      {file->get_id(), make_key(size.width, size.height)}, [&]() -> AsyncQuery::Task {
        return [file, size, &evaluator = session_->compute.get_evaluator()](const AsyncQuery::Context&) {
          return make_shared_result(make_thumbnail(evaluator, file, size));
        };
      });
}

PreviewQueries::FitInput PreviewQueries::make_fit_input() const {
  return {session_->previews.make_current_request(),
          session_->documents.get_current_document()->layers.get_selected_index()};
}

void PreviewQueries::start_fitting() {
  fit_key_ = make_fit_input();
  ++fit_count_;
  fit_progress_ = 0;
}

bool PreviewQueries::has_current_fit() const {
  const Document* document = session_->documents.get_current_document();
  return completed_fit_ && !fit_key_ && document && completed_fit_->strokes == document->strokes &&
         completed_fit_->ground_truth == document->ground_truth && completed_fit_->input == make_fit_input();
}

void PreviewQueries::apply_proposal() {
  session_->documents.get_current_document()->get_steps().copy_threshold_and_channel(
      std::exchange(completed_fit_->proposal, nullptr)->steps);
  completed_fit_->input = make_fit_input();
  completed_fit_->description = std::format("Applied {}. Ctrl+Z undoes that.", completed_fit_->description);
}

void PreviewQueries::begin_frame(bool is_dragging) {
  // Pause queries during a drag: a running step cannot be interrupted, and would delay the next preview.
  const Preview* preview = session_->previews.get_displayed_preview();
  session_->scheduler.set_paused(is_dragging && preview && has_slow_steps(preview->final_result.gray));
  // A proposal holds masks, possibly on the GPU.
  if (!has_current_fit()) completed_fit_.reset();
  update_fitting();
}

void PreviewQueries::update_fitting() {
  const Document* document = session_->documents.get_current_document();
  // After a fallback to the CPU, the fit restarts there.
  if (fit_key_ && document) fit_key_->request.backend = session_->compute.choose_image_backend(*document->file);
  if (fit_key_ && (!document || make_fit_input() != fit_key_)) fit_key_.reset();
  if (!fit_key_ || session_->previews.is_preview_pending() || session_->previews.is_preview_stale()) return;
  const Preview* preview = session_->previews.get_displayed_preview();
  if (!preview) return fit_key_.reset();

  const auto query_result = fit_query_.request_result<FitQueryResult>(make_query_key(*preview, {}, fit_count_), [&] {
    return make_task(*preview, [strokes = document->strokes, ground_truth = document->ground_truth](
                                   Evaluator& evaluator, const Evaluation& evaluation, size_t layer_index,
                                   const AsyncQuery::Context& context) {
      VariationRunner runner(evaluator, evaluation, layer_index, context.evaluation_options);
      const EvaluationRequest& request = evaluation.request;
      const TrainingExamples examples =
          make_refined_examples(runner.get_baseline_result(), *request.plane, strokes, ground_truth.get());
      const FitResult fit_result = fit_recipe(runner, examples, [&](double fraction_done) {
        context.report_progress(fraction_done, [] { return nullptr; });
      });
      if (fit_result.steps == runner.get_recipe()) return make_shared_result(FitQueryResult{strokes, ground_truth, {}});
      // fit_recipe() restricts its variations to the plane, but the proposal must show what applying it gives.
      VariationRunner stack_variations(evaluator, evaluation, layer_index, context.evaluation_options);
      const Steps steps = pin_stack_threshold(runner, fit_result.steps, get_image_file(*request.image).get_info());
      return make_shared_result(
          FitQueryResult{strokes, ground_truth, make_proposal(stack_variations, steps, examples)});
    });
  });
  fit_progress_ = query_result.progress.value_or(1);
  if (query_result.progress) return;
  fit_key_.reset();
  if (!query_result) return session_->notices.add_notice(Notice::Kind::warning, std::string(query_result.error));
  completed_fit_ = {make_fit_input(), query_result->strokes, query_result->ground_truth,
                    query_result->proposal ? describe_threshold(query_result->proposal->steps, document->get_info())
                                           : "Nothing fits clearly better than your steps.",
                    query_result->proposal};
}

const ErrorMasks* PreviewQueries::get_error_masks() {
  const Preview* preview = get_completed_preview();
  const Document* document = session_->documents.get_current_document();
  if (!preview || !document->has_examples()) return nullptr;
  const StepResult& step_result = preview->final_result;
  const uint64_t input_key = make_input_key(*preview);
  const std::optional<int> channel = StepList(preview->get_steps()).get_channel();
  if (!comparison_ || comparison_->strokes != document->strokes ||
      comparison_->ground_truth != document->ground_truth || comparison_->input_key != input_key ||
      comparison_->channel != channel) {
    const TrainingExamples examples =
        make_refined_examples(step_result, *preview->request.plane, document->strokes, document->ground_truth.get());
    comparison_ = {document->strokes, document->ground_truth, input_key, channel,
                   examples.restrict_to_valid(step_result.gray.get_backend(), {})};
  }
  if (comparison_->result_key != step_result.cache_key) {
    comparison_->error_masks = compare_with_examples(
        step_result.mask.get_bits(),
        comparison_->examples.restrict_to_valid(step_result.gray.get_backend(), step_result.gray.get_valid_mask()));
    comparison_->result_key = step_result.cache_key;
  }
  return &comparison_->error_masks;
}

void PreviewQueries::end_frame() {
  const Preview* preview = session_->previews.get_displayed_preview();
  const std::optional<uint64_t> input_key = preview ? std::optional(make_input_key(*preview)) : std::nullopt;
  for (AsyncQuery* query : get_queries()) query->end_frame(input_key);
  if (comparison_ && comparison_->input_key != input_key) comparison_.reset();
  if (!std::exchange(is_table_requested_, false)) unsorted_table_ = {};
}

bool PreviewQueries::is_busy() const {
  return fit_key_ || std::ranges::any_of(
                         std::array{&sensitivity_query_, &sweep_query_, &gallery_query_, &table_query_, &colour_query_,
                                    &thumbnail_query_, &method_query_, &comparison_query_, &bandwidth_query_},
                         &AsyncQuery::is_running);
}

}  // namespace limen::gui
