#include "gpu/filters/sample/padding.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "gpu/filters/sample/bands.hpp"
#include "gpu/filters/sample/convex_outline.hpp"
#include "gpu/ops/masked_filters.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

constexpr int min_side = 16;

/// Whether `outline` matches an uncropped CT slice or rotated image: centred in `bounds` and nearly filling them, or an
/// exact circle.
bool is_uncropped_outline(const ConvexOutline& outline, const Box& bounds) {
  const Box& box = outline.bounds;
  const double side = std::min(bounds.width, bounds.height);
  const double span = std::min(box.width, box.height) / side;
  const double offset = std::hypot(box.left - bounds.left + (box.width - bounds.width) / 2,
                                   box.top - bounds.top + (box.height - bounds.height) / 2);
  if (offset <= 0.02 * side + 1 && span >= 0.85) return true;
  const double circle_area = std::numbers::pi / 4 * box.width * box.height;
  return span >= 0.5 && std::abs(box.width - box.height) <= 2 &&
         std::abs(double(count_set_pixels(outline.inside)) / circle_area - 1) < 0.015;
}

BitMask open_mask(const BitMask& mask) {
  return apply_morphology(apply_morphology(mask, {}, Shape::square, 2, MorphOp::erode), {}, Shape::square, 2,
                          MorphOp::dilate);
}

/// Whether nearly all of the outline of `mask` is horizontal or vertical. Dilations by a square and by a disk differ
/// only at the outline's corners.
bool is_rectilinear(const BitMask& mask) {
  const uint64_t dilated_count = count_set_pixels(apply_morphology(mask, {}, Shape::square, 1, MorphOp::dilate));
  const uint64_t corner_count =
      dilated_count - count_set_pixels(apply_morphology(mask, {}, Shape::disk, 1, MorphOp::dilate));
  return 32 * corner_count < dilated_count - count_set_pixels(mask);
}

/// The pixels of `search_mask`, enclosed by `bounds`, that are not constant corners or missing tiles of `value`.
/// Returns a null mask if there is no such padding.
BitMask find_content_mask(const AnyImage& image, const BitMask& search_mask, const Box& bounds, float value,
                          float contrast) {
  // Corners that are equal by chance give an outline that nearly equals `bounds`.
  const auto has_padding = [&](const BitMask& content) {
    return double(count_set_pixels(search_mask - content)) > 3 * (bounds.width + bounds.height);
  };
  const auto select_near = [&](float tolerance) {
    return image.get_backend().get_pixel_ops().select_pixels_in_range(image, value - tolerance, value + tolerance) &
           search_mask;
  };
  const BitMask constant = open_mask(select_near(0));
  if (has_padding(~constant) && is_rectilinear(constant)) return search_mask - constant;

  for (const float amplitude : {0.F, 0.4F * max_ringing_amplitude, max_ringing_amplitude}) {
    // Ringing above the tolerance affects isolated pixels, which the opening removes.
    const BitMask non_padding = search_mask - select_near(amplitude * contrast);
    const ConvexOutline outline = find_convex_outline(amplitude > 0 ? open_mask(non_padding) : non_padding, 1.5);
    if (outline.contact_fraction < 0.8) continue;
    // Rotation blends the outermost pixels with the padding.
    BitMask content = apply_morphology(outline.inside, {}, Shape::disk, 1, MorphOp::erode);
    if (!has_padding(content)) return {};
    const bool is_cropped = amplitude == 0 && outline.bounds.width == bounds.width &&
                            outline.bounds.height == bounds.height && count_set_pixels(constant & content) == 0;
    if (is_cropped || is_uncropped_outline(outline, bounds)) return content;
  }
  return {};
}

}  // namespace

bool has_spike(const Histogram& histogram, Size size) {
  const std::vector<uint64_t>& counts = histogram.counts;
  const auto min_count = uint64_t(std::min(size.width, size.height));
  for (size_t bin = 0; bin < counts.size(); ++bin) {
    if (counts[bin] < min_count) continue;
    const uint64_t neighbours = (bin > 0 ? counts[bin - 1] : 0) + (bin + 1 < counts.size() ? counts[bin + 1] : 0);
    // Bins with low counts differ from their neighbours by chance, so they need a higher ratio.
    if (counts[bin] > size.get_area() / 200 ? 3 * counts[bin] > 2 * neighbours : counts[bin] > 4 * neighbours)
      return true;
  }
  return false;
}

BitMask find_padding(const AnyImage& image, const std::function<void()>& overlapped_work) {
  const Size size = image.get_size();
  if (std::min(size.width, size.height) < min_side) return {};
  ContentBounds bounds{0, 0, size.width, size.height};
  BorderSample sample(image, bounds);
  if (overlapped_work) overlapped_work();
  // The second pass detects a data bar inside a frame.
  for (size_t i = 0; i < 2 * sides.size(); ++i) {
    const Side side = sides[i % sides.size()];
    const int thickness = measure_band(image, bounds, side, sample);
    if (thickness == 0 || bounds.get_depth(side) - thickness < min_side) continue;
    bounds.remove_lines(side, thickness);
    sample = BorderSample(image, bounds);
  }

  const std::optional<float> corner = sample.find_corner_value();
  const Box box = bounds.convert_to_box();
  const bool has_bands = box.width < size.width || box.height < size.height;
  if (!has_bands && !corner) return {};

  const BitMask search_mask = image.get_backend().get_pixel_ops().rasterise_outline(size, box);
  const BitMask content =
      corner ? find_content_mask(image, search_mask, box, *corner, sample.get_contrast(*corner)) : BitMask();
  return content ? ~content : has_bands ? ~search_mask : BitMask();
}

}  // namespace limen
