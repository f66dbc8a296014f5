#include "gpu/filters/sample/surroundings.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/analysis/histogram_shape.hpp"
#include "gpu/analysis/image_statistics.hpp"
#include "gpu/analysis/measurements.hpp"
#include "gpu/filters/mask/cleanup.hpp"
#include "gpu/filters/sample/convex_outline.hpp"
#include "gpu/ops/masked_filters.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

/// Scattered particles touch their hull at few points.
constexpr double min_contact_fraction = 0.5;

Mask select_solid(const GrayImage& gray) {
  Mask solid(restrict_mask(gray.get_image() > OtsuSplit(gray.get_histogram()).level, gray.get_valid_mask()));
  if (solid.get_pixel_count() >= gray.get_valid_pixel_count() / 10) return solid;
  // Otsu's level may have split off bright inclusions.
  const Histogram remaining_histogram =
      make_histogram(gray.get_image(), restrict_mask(~solid.get_bits(), gray.get_valid_mask()));
  return has_structure(remaining_histogram, gray.get_noise_deviation())
             ? Mask(restrict_mask(gray.get_image() > OtsuSplit(remaining_histogram).level, gray.get_valid_mask()))
             : solid;
}

bool is_enclosed(const Box& inner, const Box& outer, double margin) {
  return std::min({inner.left - outer.left, inner.top - outer.top, outer.left + outer.width - inner.left - inner.width,
                   outer.top + outer.height - inner.top - inner.height}) > margin;
}

}  // namespace

BitMask find_surroundings(const GrayImage& gray) {
  if (!has_structure(gray.get_histogram(), gray.get_noise_deviation())) return {};
  const Mask solid = select_solid(gray);
  const auto solid_area = double(solid.get_pixel_count());
  const double tolerance = 0.02 * std::sqrt(solid_area) + 1;
  const ConvexOutline outline =
      find_convex_outline(select_by_min_area(solid.get_label_map(), solid_area / 1000), tolerance);
  if (outline.contact_fraction < min_contact_fraction) return {};
  const auto outside_area = double(count_set_pixels(restrict_mask(~outline.inside, gray.get_valid_mask())));

  BitMask border = make_border_mask(solid.get_bits());
  if (gray.get_valid_mask())
    border = restrict_mask(border | apply_morphology(~gray.get_valid_mask(), {}, Shape::square, 1, MorphOp::dilate),
                           gray.get_valid_mask());
  if (count_set_pixels(border & solid.get_bits()) > count_set_pixels(border) / 10) {
    // The sample extends past the image border, so the area outside the hull may be a truncated pore.
    if (outside_area < 0.03 * double(gray.get_valid_pixel_count())) return {};
    const Mask pores(restrict_mask(outline.inside - solid.get_bits(), gray.get_valid_mask()));
    if (count_set_pixels(select_by_min_area(pores.get_label_map(), outside_area / 4)) > 0) return {};
  }

  // The remaining solid is a sample holder if it encloses the main component with a margin on all sides.
  const ConvexOutline core = find_convex_outline(select_by_min_area(solid.get_label_map(), solid_area / 2), tolerance);
  const bool has_holder =
      core.contact_fraction >= min_contact_fraction && is_enclosed(core.bounds, outline.bounds, tolerance);
  return ~(has_holder ? core : outline).inside;
}

}  // namespace limen
