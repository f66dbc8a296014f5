#include "app/tuning/proposals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>
#include <span>
#include <utility>

#include "app/tuning/colours.hpp"
#include "gpu/analysis/methods.hpp"
#include "gpu/core/error.hpp"
#include "gpu/filters/colour/hsv_range.hpp"
#include "gpu/filters/global/auto_threshold.hpp"
#include "gpu/filters/local/blobs.hpp"
#include "gpu/filters/local/ink.hpp"
#include "gpu/filters/local/stroke_edges.hpp"
#include "gpu/filters/window_rules.hpp"
#include "gpu/kernels/pixel/colour.hpp"
#include "gpu/recipe/levels.hpp"

namespace limen {
namespace {

struct SampleMoments {
  double mean = 0;
  double variance = 0;
};

SampleMoments compute_sample_moments(std::span<const float> values) {
  SampleMoments moments;
  for (const float value : values) moments.mean += value / double(values.size());
  for (const float value : values) moments.variance += std::pow(value - moments.mean, 2) / double(values.size());
  return moments;
}

/// Greater than 0 if the positive samples are brighter than the negative ones.
double compute_class_separation(const TrainingSamples& samples, std::span<const float> values) {
  const SampleMoments positive = compute_sample_moments(values.first(samples.get_positive_count()));
  const SampleMoments negative = compute_sample_moments(values.subspan(samples.get_positive_count()));
  return (positive.mean - negative.mean) / std::sqrt(positive.variance + negative.variance + 1e-30);
}

/// Maximizes `objective` over the multiples of `unit` in [`low`, `high`], coarse to fine. Returns the argument, the
/// middle one among ties, and the maximum.
std::pair<double, double> maximize_by_grid_search(double low, double high, double unit, const auto& objective) {
  constexpr int interval_count = 12;
  while (true) {
    const double spacing = (high - low) / interval_count;
    double best = -1;
    double first = low;
    double last = low;
    for (int i = 0; i <= interval_count; ++i) {
      const double value = round_to_multiple(low + i * spacing, unit);
      const double score = objective(value);
      if (score > best) first = value;
      if (score >= best) last = value;
      best = std::max(best, score);
    }
    const double midpoint_value = round_to_multiple(std::midpoint(first, last), unit);
    if (spacing <= unit || last - first > 1.5 * spacing)
      return {objective(midpoint_value) >= best ? midpoint_value : first, best};
    low = std::max(low, first - spacing);
    high = std::min(high, last + spacing);
  }
}

Steps list_related_thresholds(const auto& /*rule*/) { return {}; }

/// An image that suits Sauvola's rule probably shows text if it is dark, and spots if it is bright.
Steps list_related_thresholds(const Sauvola& sauvola) {
  if (sauvola.foreground == Foreground::bright) return {Blobs()};
  ISauvola improved;
  Su su;
  improved.radius = sauvola.radius;
  improved.k = sauvola.k;
  improved.foreground = su.foreground = Foreground::dark;
  return {improved, su, Ink()};
}

template <class Rule>
std::optional<ThresholdProposal> fit_rule(const TrainingSamples& samples, const GrayImage& gray,
                                          std::span<const WindowStats> windows, int radius, Foreground foreground) {
  Rule rule;
  rule.radius = radius;
  rule.foreground = foreground;
  const Param primary = find_role_field(rule, Role::primary).value().param;
  // The windows were sampled at fixed radii, so a rule whose primary parameter is a size cannot be fitted.
  if (primary.scale == Scale::logarithmic) return {};
  const auto set_primary_value = [](Rule& target, double value) {
    Rule::describe_parameters(target, [&]<class Member>(Member& member, const Param& param) {
      if constexpr (std::same_as<Member, float> || std::same_as<Member, std::optional<float>>) {
        if (param.role == Role::primary) member = float(value);
      }
    });
  };
  Rule adapted = rule;
  adapted.adapt_to_image(gray);
  const Histogram& histogram = gray.get_histogram();
  const bool is_difference = primary.scale == Scale::intensity_difference;
  const double half_range = (histogram.get_max_value() - histogram.get_min_value()) / 2;
  const auto compute_fit = [&](double candidate) {
    set_primary_value(adapted, candidate);
    return samples.score_selection([&](size_t i) { return adapted(windows[i]); });
  };
  const auto [value, f_measure] =
      is_difference ? maximize_by_grid_search(-half_range, half_range, compute_intensity_step(histogram), compute_fit)
                    : maximize_by_grid_search(primary.min, primary.max, 0.01, compute_fit);
  set_primary_value(rule, value);
  return ThresholdProposal{rule, f_measure, 0, list_related_thresholds(rule)};
}

}  // namespace

ThresholdProposal propose_global_threshold(const TrainingSamples& samples, const StepResult& step_result) {
  const GrayImage& gray = step_result.gray;
  std::vector<float> values = samples.read_values(gray.get_image());
  const double separation = compute_class_separation(samples, values);
  const float sign = separation < 0 ? -1 : 1;
  for (float& value : values) value *= sign;
  const TrainingSamples::ThresholdInterval interval = samples.find_best_interval(values);
  const Histogram& histogram = gray.get_histogram();
  const double midpoint_value = sign * std::midpoint<double>(interval.low, interval.high);
  const double level = histogram.is_integer ? std::floor(midpoint_value) : midpoint_value;

  AutoThreshold best;
  best.foreground = sign < 0 ? Foreground::dark : Foreground::bright;
  StepResult restricted_result = step_result;
  apply_exclusion_if_structured(restricted_result, best.scope, best.exclusion);
  const std::shared_ptr<const Histogram> level_histogram =
      get_level_histogram(restricted_result, best.scope, best.exclusion);
  if (level_histogram->get_bin_count() < 2) return {best};
  best.offset = float(unbounded);
  for (const ThresholdMethod method : {ThresholdMethod::otsu, ThresholdMethod::li, ThresholdMethod::triangle,
                                       ThresholdMethod::yen, ThresholdMethod::mean}) {
    try {
      const double offset = level - level_histogram->get_level_after(solve_threshold(method, level_histogram->counts));
      if (std::abs(offset) >= std::abs(best.offset)) continue;
      best.method = method;
      best.offset = float(round_to_multiple(offset, compute_intensity_step(histogram)));
    } catch (const StepError&) {
      continue;  // Otsu's method always converges, so one method succeeds.
    }
  }
  return {best, interval.f_measure, std::abs(separation)};
}

std::vector<ThresholdProposal> propose_local_thresholds(const TrainingSamples& samples, const GrayImage& gray,
                                                        const std::function<void()>& checkpoint) {
  if (gray.get_histogram().get_bin_count() < 2) return {};
  const std::vector<float> values = samples.read_values(gray.get_image());
  std::map<size_t, ThresholdProposal> best_by_rule;
  for (const int radius : {7, 15, 30, 60, 120}) {
    const auto read_statistic = [&](Statistic statistic_kind) {
      checkpoint();
      return samples.read_values(gray.get_backend().get_window_ops().compute_window_statistic(
          gray.get_image(), make_image_window(gray, radius), statistic_kind));
    };
    const std::vector<float> means = read_statistic(Statistic::mean);
    const std::vector<float> deviations = read_statistic(Statistic::deviation);
    std::vector<WindowStats> windows(values.size());
    std::vector<float> above_mean(values.size());
    for (size_t i = 0; i < values.size(); ++i) {
      windows[i] = {values[i], means[i], deviations[i], (2 * radius + 1) * (2 * radius + 1)};
      above_mean[i] = values[i] - means[i];
    }
    const Foreground foreground =
        compute_class_separation(samples, above_mean) < 0 ? Foreground::dark : Foreground::bright;
    size_t rule_count = 0;
    const auto update_best = [&](const std::optional<ThresholdProposal>& proposal) {
      if (!proposal) return;
      ThresholdProposal& best = best_by_rule[rule_count++];
      // On a tie prefer the larger window, because a small one leaves holes in objects that the examples do not cover.
      if (proposal->f_measure >= best.f_measure) best = *proposal;
      checkpoint();
    };
    [&]<class... Rules>(TypeList<Rules...>) {
      (update_best(fit_rule<Rules>(samples, gray, windows, radius, foreground)), ...);
    }(WindowRules{});
  }
  std::vector proposals(std::from_range, best_by_rule | std::views::values);
  std::ranges::stable_sort(proposals, std::greater{}, &ThresholdProposal::f_measure);
  return proposals;
}

std::optional<ThresholdProposal> propose_colour_range(const TrainingSamples& samples, const MultiChannelImage& image) {
  const std::vector<Hsv> colours =
      read_hsv_colours(image, [&](const AnyImage& channel) { return samples.read_values(channel); });
  const std::span<const Hsv> positive = std::span(colours).first(samples.get_positive_count());
  if (!has_reliable_hue(positive)) return {};
  const int centre = compute_mean_hue(positive);

  // Negating the component turns an upper bound into a lower bound, so one search handles all six bounds.
  const auto get_signed_component = [&](size_t bound, const Hsv& colour) {
    const std::array<float, 3> components{float(compute_hue_difference(centre, colour.hue)), float(colour.saturation),
                                          colour.value};
    return bound % 2 == 0 ? components[bound / 2] : -components[bound / 2];
  };
  const auto compute_first_percentile = [&](size_t bound) {
    std::vector<float> component_values(positive.size());
    std::ranges::transform(positive, component_values.begin(),
                           [&](const Hsv& colour) { return get_signed_component(bound, colour); });
    std::ranges::sort(component_values);
    return component_values[component_values.size() / 100];
  };
  // Start with a tight range around the positive colours, because a few negative strokes do not represent all other
  // colours.
  std::array<std::optional<float>, 6> limits{std::max(compute_first_percentile(0) - 5, -89.F),
                                             std::max(compute_first_percentile(1) - 5, -89.F),
                                             std::floor(compute_first_percentile(2) * 0.7F)};
  const auto is_within_limits = [&](size_t sample_index, size_t ignored_bound) {
    for (size_t bound = 0; bound < limits.size(); ++bound) {
      if (bound != ignored_bound && limits[bound] &&
          get_signed_component(bound, colours[sample_index]) < *limits[bound])
        return false;
    }
    return true;
  };
  double f_measure =
      samples.score_selection([&](size_t sample_index) { return is_within_limits(sample_index, limits.size()); });
  const bool is_integer = !image.channels[0].is_float();
  std::vector<float> values(colours.size());
  for (size_t iteration = 0; iteration < 2 * limits.size(); ++iteration) {
    const size_t bound = iteration % limits.size();
    for (size_t i = 0; i < values.size(); ++i)
      values[i] = is_within_limits(i, bound) ? get_signed_component(bound, colours[i]) : NAN;
    const TrainingSamples::ThresholdInterval interval = samples.find_best_interval(values);
    if (interval.f_measure <= f_measure) continue;
    const float midpoint_value = std::midpoint(interval.low, interval.high);
    limits[bound] = is_integer || bound < 4 ? std::ceil(midpoint_value) : midpoint_value;
    f_measure = interval.f_measure;
  }

  HsvRange range;
  range.hue = {wrap_hue(centre + int(*limits[0])), wrap_hue(centre - int(*limits[1]))};
  range.saturation = {int(limits[2].value_or(0)), int(-limits[3].value_or(-255))};
  range.value.low = limits[4];
  if (limits[5]) range.value.high = -*limits[5];
  return ThresholdProposal{range, f_measure};
}

}  // namespace limen
