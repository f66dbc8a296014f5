#include "app/tuning/recipe_fitting.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/tuning/proposals.hpp"
#include "gpu/core/error.hpp"
#include "gpu/filters/global/auto_threshold.hpp"
#include "gpu/filters/prepare/channels.hpp"
#include "gpu/recipe/levels.hpp"

namespace limen {
namespace {

constexpr int max_fitted_channels = 8;
/// Scores that differ by less are tied, and the simpler recipe is preferred.
constexpr double min_score_gain = 0.002;
/// The score penalty for selecting the entire image. On sparse examples, an oversized mask would otherwise score as
/// well as a correct one.
constexpr double coverage_penalty = 0.2;

/// Sparse examples are too weak as evidence to replace a recipe for a small gain.
bool is_clearly_better(const ConfusionCounts& candidate, const ConfusionCounts& baseline) {
  return candidate.compute_f_measure() - baseline.compute_f_measure() >=
         std::max(0.03, (1 - baseline.compute_f_measure()) / 3);
}

Steps remove_families(Steps steps, auto&& should_remove) {
  std::erase_if(steps, [&](const Step& step) { return should_remove(get_step_family(step)); });
  return steps;
}

/// Returns `recipe` with its own channel step, then with each alternative channel step.
std::vector<Steps> list_channel_variants(const Steps& recipe, const MultiChannelImage& source) {
  const Steps base = insert_or_replace_step(recipe, AutoThreshold{});
  std::vector<Steps> variants{base};
  const auto add_variant = [&](const Steps& steps) {
    if (!std::ranges::equal(steps, base)) variants.push_back(steps);
  };
  add_variant(remove_families(base, [](Family family) { return family == Family::channel; }));
  Channel channel;
  const int channel_count = std::min(int(source.channels.size()), max_fitted_channels);
  for (channel.number = source.is_rgb ? 1 : 2; channel.number <= channel_count; ++channel.number) {
    add_variant(insert_or_replace_step(base, channel));
  }
  return variants;
}

class CandidateSelector {
 public:
  CandidateSelector(VariationRunner& runner, const TrainingExamples& examples)
      : runner_(&runner), examples_(&examples) {}

  /// Makes `steps` the best fit if their score exceeds the best score by more than `min_gain`. Returns whether it did.
  bool evaluate_candidate(const Steps& steps, double min_gain = min_score_gain) {
    try {
      const StepResult step_result = runner_->run_steps(steps);
      const ConfusionCounts confusion = compare_with_examples(step_result.mask.get_bits(), *examples_).confusion;
      const double penalty =
          examples_->are_sparse ? coverage_penalty * compute_mask_statistics(step_result).area_fraction : 0;
      if (best_fit_ && confusion.compute_f_measure() - penalty <= best_score_ + min_gain) return false;
      best_score_ = confusion.compute_f_measure() - penalty;
      best_fit_ = {steps, confusion};
      best_result_ = step_result;
      return true;
    } catch (const StepError& error) {
      last_error_ = error.what();
      return false;
    }
  }

  /// Hill-climbs the threshold on the full recipe, because later steps shift the optimum.
  void refine_threshold() {
    // A layer that copies or imports its objects has no threshold to move.
    if (!best_fit_ || !find_threshold_step(best_fit_->steps)) return;
    for (const double direction : {-0.5, 0.5}) {
      int move_count = 0;
      while (move_count < 3 && best_fit_->confusion.compute_f_measure() < 1 &&
             evaluate_candidate(perturb_best_steps(direction), 0))
        ++move_count;
      if (move_count > 0) return;
    }
  }

  FitResult get_best_fit() const {
    if (!best_fit_) throw StepError(last_error_);
    return *best_fit_;
  }

 private:
  Steps perturb_best_steps(double factor) const {
    Step threshold = *find_threshold_step(best_fit_->steps);
    const std::optional<Perturbation> perturbation = choose_perturbation(threshold, best_result_);
    if (!perturbation) return best_fit_->steps;
    if (const std::optional<Field> offset = find_role_field(threshold, Role::level_offset)) {
      const double offset_change = factor * perturbation->margin;
      const float moved =
          float(*offset->value) +
          float(best_result_.gray.get_histogram().is_integer ? std::round(offset_change) : offset_change);
      set_role_value(threshold, Role::level_offset, moved);
    } else {
      threshold = perturb_threshold(threshold, best_result_, *perturbation, factor);
    }
    return insert_or_replace_step(best_fit_->steps, threshold);
  }

  VariationRunner* runner_;
  const TrainingExamples* examples_;
  std::optional<FitResult> best_fit_;
  double best_score_ = 0;
  StepResult best_result_;
  std::string last_error_;
};

/// Returns the two best local rules, plus the text or spot methods that cannot be fitted to samples.
Steps select_local_candidates(std::span<const ThresholdProposal> proposals) {
  Steps candidates;
  for (const ThresholdProposal& proposal : proposals) {
    if (candidates.size() < 2) candidates.push_back(proposal.threshold);
  }
  for (const ThresholdProposal& proposal : proposals) candidates.append_range(proposal.related_thresholds);
  return candidates;
}

}  // namespace

FitResult fit_recipe(VariationRunner& runner, const TrainingExamples& examples,
                     const std::function<void(double)>& on_progress) {
  // Candidates are fitted to the histogram of the plane that has the examples.
  runner.restrict_to_plane();
  const StepResult& baseline = runner.get_baseline_result();
  const TrainingExamples valid_examples =
      examples.restrict_to_valid(baseline.gray.get_backend(), baseline.gray.get_valid_mask());
  const TrainingSamples samples(valid_examples);

  Steps base;
  GrayImage gray;
  ThresholdProposal global_proposal;
  for (const Steps& variant : list_channel_variants(runner.get_recipe(), baseline.source)) {
    const StepResult threshold_input =
        runner.run_steps(remove_families(variant, [](Family family) { return family > Family::prepare; }));
    const ThresholdProposal proposal = propose_global_threshold(samples, threshold_input);
    const bool is_better_separated =
        proposal.f_measure >= global_proposal.f_measure && proposal.separation > 1.2 * global_proposal.separation;
    if (!base.empty() && proposal.f_measure <= global_proposal.f_measure + min_score_gain && !is_better_separated)
      continue;
    base = variant;
    gray = threshold_input.gray;
    global_proposal = proposal;
  }
  on_progress(0.2);

  CandidateSelector selector(runner, valid_examples);
  // Evaluate the colour range first, so that it wins ties: hue generalizes better than a channel that fits the same few
  // strokes.
  if (const auto colour = baseline.source.is_rgb ? propose_colour_range(samples, baseline.source) : std::nullopt) {
    selector.evaluate_candidate(insert_or_replace_step(base, colour->threshold));
  }
  selector.evaluate_candidate(insert_or_replace_step(base, global_proposal.threshold));
  on_progress(0.3);

  if (global_proposal.f_measure < 1 - min_score_gain) {
    const Steps candidates =
        select_local_candidates(propose_local_thresholds(samples, gray, [&] { runner.run_checkpoint(); }));
    on_progress(0.6);
    for (const Step& threshold : candidates) selector.evaluate_candidate(insert_or_replace_step(base, threshold));
  }
  on_progress(0.8);
  if (baseline.mask) selector.evaluate_candidate(runner.get_recipe(), 0);
  selector.refine_threshold();
  FitResult best_fit = selector.get_best_fit();
  if (!baseline.mask || !examples.are_sparse) return best_fit;
  const ConfusionCounts baseline_confusion = compare_with_examples(baseline.mask.get_bits(), valid_examples).confusion;
  return is_clearly_better(best_fit.confusion, baseline_confusion) ? best_fit
                                                                   : FitResult{runner.get_recipe(), baseline_confusion};
}

}  // namespace limen
