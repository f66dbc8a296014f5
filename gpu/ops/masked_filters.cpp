#include "gpu/ops/masked_filters.hpp"

#include <cmath>
#include <vector>

#include "gpu/ops/operators.hpp"
#include "gpu/ops/window_ops.hpp"

namespace limen {
namespace {

std::vector<float> compute_gaussian_weights(double sigma, int radius) {
  const auto compute_weight = [&](int distance) { return std::exp(-0.5 * distance * distance / (sigma * sigma)); };
  double total = 0;
  for (int distance = -radius; distance <= radius; ++distance) total += compute_weight(distance);
  std::vector<float> weights;
  for (int distance = -radius; distance <= radius; ++distance)
    weights.push_back(float(compute_weight(distance) / total));
  return weights;
}

}  // namespace

AnyImage apply_gaussian_blur(const AnyImage& image, const BitMask& valid, float sigma) {
  const auto radius = int(std::lround(4.0 * sigma));
  if (radius == 0) return image;
  const std::vector<float> weights = compute_gaussian_weights(sigma, radius);
  PixelOps& pixels = image.get_backend().get_pixel_ops();
  WindowOps& windows = image.get_backend().get_window_ops();
  if (!valid) return windows.convolve_image(image, weights);

  // Normalized convolution: dividing by the blurred mask redistributes the weights of invalid pixels.
  const AnyImage sum = windows.convolve_image(pixels.replace_outside_mask(convert_to_float(image), valid, 0), weights);
  const AnyImage weight = windows.convolve_image(pixels.convert_to_image(valid), weights);
  return convert_to_type_of(image, pixels.apply_binary_op(sum, weight, Divide{}));
}

BitMask apply_morphology(const BitMask& mask, const BitMask& valid, Shape shape, int radius, MorphOp direction) {
  if (radius == 0) return mask;
  if (valid && direction == MorphOp::erode)
    return mask - apply_morphology(valid - mask, {}, shape, radius, MorphOp::dilate);
  if (radius > Footprint::max_radius && shape == Shape::square) {
    const BitMask partial_result = apply_morphology(mask, {}, shape, Footprint::max_radius, direction);
    return restrict_mask(apply_morphology(partial_result, {}, shape, radius - Footprint::max_radius, direction), valid);
  }
  if (radius > Footprint::max_radius) {
    // Unlike squares, digital disks cannot be composed from smaller ones, so use the distance transform.
    WindowOps& windows = mask.get_backend().get_window_ops();
    return direction == MorphOp::erode ? windows.compute_distance_transform(mask, 1) > radius
                                       : restrict_mask(windows.compute_distance_transform(~mask, 1) <= radius, valid);
  }
  return restrict_mask(mask.get_backend().get_window_ops().apply_morphology(mask, Footprint(shape, radius), direction),
                       valid);
}

}  // namespace limen
