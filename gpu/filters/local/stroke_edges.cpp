#include "gpu/filters/local/stroke_edges.hpp"

#include "gpu/analysis/methods.hpp"
#include "gpu/filters/prepare/background.hpp"
#include "gpu/filters/window_rules.hpp"
#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

BitMask find_stroke_edges(const GrayImage& gray) {
  const AnyImage maxima = compute_window_extremum(gray.get_image(), gray.get_valid_mask(), 1, Extremum::maximum);
  const AnyImage minima = compute_window_extremum(gray.get_image(), gray.get_valid_mask(), 1, Extremum::minimum);
  const AnyImage contrast = gray.get_backend().get_pixel_ops().apply_binary_op(maxima, minima, RelativeContrast{});
  const Histogram histogram = make_histogram(contrast, gray.get_valid_mask());
  const double level = histogram.get_bin_count() < 2
                           ? 0
                           : histogram.get_level_after(solve_threshold(ThresholdMethod::otsu, histogram.counts));
  // Otsu's level alone would find edges in the noise of a blank page.
  return restrict_mask((contrast > level) & (maxima - minima > compute_noise_margin(gray, 9)), gray.get_valid_mask());
}

/// Calls `operation` of RuleOps with a window that covers only the stroke edges.
auto run_on_stroke_edges(auto operation, const Su& rule, const GrayImage& gray) {
  const BitMask edge_mask = find_stroke_edges(gray);
  Window window = make_image_window(gray, rule.radius);
  window.valid = edge_mask.get_view();
  return (gray.get_backend().get_rule_ops().*operation)(gray.get_image(), window, rule);
}

}  // namespace

Sauvola ISauvola::make_sauvola(const GrayImage& gray) const {
  Sauvola sauvola;
  sauvola.radius = radius;
  sauvola.k = k;
  sauvola.range = range;
  sauvola.foreground = Foreground::dark;
  sauvola.adapt_to_image(gray);
  return sauvola;
}

AnyImage ISauvola::compute_surface(const GrayImage& gray) const { return make_sauvola(gray).compute_surface(gray); }

BitMask ISauvola::select_foreground(const GrayImage& gray) const {
  const Mask candidates(restrict_mask(make_sauvola(gray).select_foreground(gray), gray.get_valid_mask()));
  const BitMask ink =
      gray.get_backend().get_object_ops().select_seeded_objects(candidates.get_label_map(), find_stroke_edges(gray));
  return foreground == Foreground::dark ? ink : ~ink;
}

BitMask Su::select_foreground(const GrayImage& gray) const {
  return run_on_stroke_edges(&RuleOps::apply_window_rule, *this, gray);
}

AnyImage Su::compute_surface(const GrayImage& gray) const {
  return run_on_stroke_edges(&RuleOps::compute_window_levels, *this, gray);
}

}  // namespace limen
