#include "gpu/filters/geometry/geometry.hpp"

#include <numbers>

#include "tests/compute/reference/reference.hpp"

namespace limen::test {
namespace {

double read_or_invalid(const Plane& plane, double x, double y) {
  return plane.size.contains_point(int(x), int(y)) ? plane(int(x), int(y)) : invalid;
}

/// (x, y) has pixel centres at integers. The nearest pixel stands in for invalid neighbours.
double sample_plane(const Plane& plane, double x, double y, Interpolation interpolation) {
  // The production code rounds a position that is a tie within its precision.
  const double nearest = read_or_invalid(plane, std::floor(x + 0.5 + 1e-9), std::floor(y + 0.5 + 1e-9));
  if (interpolation == Interpolation::nearest || std::isnan(nearest)) return nearest;
  double sum = 0;
  for (const double column : {std::floor(x), std::floor(x) + 1}) {
    for (const double row : {std::floor(y), std::floor(y) + 1}) {
      const double value = read_or_invalid(plane, column, row);
      sum += (1 - std::abs(x - column)) * (1 - std::abs(y - row)) * (std::isnan(value) ? nearest : value);
    }
  }
  return sum;
}

}  // namespace

ReferenceOutput compute_reference(const Rotate& filter, const ReferenceInput& input) {
  const Size source = input.get_size();
  const double cosine = std::cos(filter.angle * std::numbers::pi / 180);
  const double sine = std::sin(filter.angle * std::numbers::pi / 180);
  const auto compute_side = [&](int along, int across) {
    const int side = int(std::ceil(std::abs(cosine) * along + std::abs(sine) * across - 1e-9));
    return side + (side + (std::abs(sine) > std::abs(cosine) ? across : along)) % 2;
  };
  const Size size{compute_side(source.width, source.height), compute_side(source.height, source.width)};
  const Plane rotated = generate_grid<double>(size, [&](int x, int y) {
    const double dx = x - (size.width - 1) / 2.0;
    const double dy = y - (size.height - 1) / 2.0;
    return sample_plane(input.gray, cosine * dx + sine * dy + (source.width - 1) / 2.0,
                        cosine * dy - sine * dx + (source.height - 1) / 2.0, filter.interpolation);
  });
  return {rotated, input.depth == Depth::f32 ? 0.002 : 0.55};
}

ReferenceOutput compute_reference(const Flip& filter, const ReferenceInput& input) {
  const Size size = input.get_size();
  return {generate_grid<double>(size, [&](int x, int y) {
    return filter.direction == FlipDirection::horizontal ? input.gray(size.width - 1 - x, y)
                                                         : input.gray(x, size.height - 1 - y);
  })};
}

ReferenceOutput compute_reference(const Crop& filter, const ReferenceInput& input) {
  const Size rest{input.get_size().width - filter.x, input.get_size().height - filter.y};
  const Size size{std::min(filter.width.value_or(rest.width), rest.width),
                  std::min(filter.height.value_or(rest.height), rest.height)};
  return {generate_grid<double>(size, [&](int x, int y) { return input.gray(filter.x + x, filter.y + y); })};
}

}  // namespace limen::test
