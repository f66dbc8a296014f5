#include "tests/compute/scenes.hpp"

#include <random>

namespace limen::test {

Plane draw_blob_plane(Size size, Depth depth, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> unit_distribution;
  Plane plane = generate_grid<double>(size, [&](int x, int) { return 0.1 + 0.1 * x / size.width; });
  for (size_t blob = 0; blob <= size.get_area() / 350; ++blob) {
    const int centre_x = int(unit_distribution(random) * size.width);
    const int centre_y = int(unit_distribution(random) * size.height);
    const double radius = 1 + 9 * unit_distribution(random);
    const double hole_radius = blob % 3 == 0 ? radius / 2 : -1;
    const double level = 0.5 + 0.4 * unit_distribution(random);
    for_each_pixel({21, 21}, [&](int column, int row) {
      const int x = centre_x + column - 10;
      const int y = centre_y + row - 10;
      const double distance = std::hypot(column - 10, row - 10);
      if (size.contains_point(x, y) && distance <= radius && distance > hole_radius) plane(x, y) = level;
    });
  }
  for (double& value : plane.cells) {
    value += 0.06 * (unit_distribution(random) - 0.5);
    value = depth == Depth::f32 ? float(value) : std::round(value * (depth == Depth::u8 ? 255 : 4095));
  }
  return plane;
}

Plane draw_uniform_noise(Size size, Depth depth, unsigned seed) {
  std::mt19937 random(seed);
  return generate_grid<double>(size, [&](int, int) -> double {
    if (depth == Depth::f32) return std::uniform_real_distribution<float>(-300, 1000)(random);
    return double(random() % (depth == Depth::u8 ? 256 : 65536));
  });
}

Plane add_invalid_pixels(Plane plane, unsigned seed) {
  std::mt19937 random(seed);
  const int width = plane.size.width;
  const int height = plane.size.height;
  for_each_pixel(plane.size, [&](int x, int y) {
    const bool is_in_block = x > width * 2 / 5 && x < width * 7 / 8 && y < height / 2;
    const bool is_speckled = x <= width / 3 || y <= height / 2;
    if ((is_speckled && random() % 23 == 0) || is_in_block) plane(x, y) = invalid;
  });
  return plane;
}

BitGrid draw_random_bits(Size size, double fraction, unsigned seed) {
  std::mt19937 random(seed);
  return generate_grid<uint8_t>(size, [&](int, int) { return std::bernoulli_distribution(fraction)(random); });
}

BitGrid draw_spiral(Size size) {
  BitGrid bits(size);
  const auto is_set = [&](int x, int y) { return size.contains_point(x, y) && bits(x, y) != 0; };
  bits(0, 0) = 1;
  for (int x = 0, y = 0, dx = 1, dy = 0, turns = 0; turns < 2;) {
    if (size.contains_point(x + dx, y + dy) && !is_set(x + dx, y + dy) && !is_set(x + 2 * dx, y + 2 * dy)) {
      bits(x += dx, y += dy) = 1;
      turns = 0;
    } else {
      dx = -std::exchange(dy, dx);
      ++turns;
    }
  }
  return bits;
}

BitGrid draw_checkerboard(Size size) {
  return generate_grid<uint8_t>(size, [](int x, int y) { return (x + y) % 2 == 0; });
}

}  // namespace limen::test
