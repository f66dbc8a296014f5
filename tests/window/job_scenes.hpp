#pragma once

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <format>
#include <fstream>
#include <functional>
#include <random>

#include "gpu/core/views.hpp"

/// Synthetic images for the four use cases, each with a known ground truth.
namespace limen::scene {

/// Writes a gray PGM or colour PPM file from `sample(x, y, channel)` plus uniform noise within ±`noise_amplitude`.
inline std::filesystem::path write_pnm(const std::filesystem::path& path, Size size, int channels, int max_value,
                                       int noise_amplitude, const std::function<double(int, int, int)>& sample) {
  std::mt19937 random(7);
  std::ofstream file(path, std::ios::binary);
  file << std::format("P{}\n{} {}\n{}\n", channels == 1 ? 5 : 6, size.width, size.height, max_value);
  for (size_t i = 0; i < size.get_area() * channels; ++i) {
    const double exact = sample(int(i / channels % size.width), int(i / channels / size.width), int(i % channels));
    const int value =
        std::clamp(int(exact) + int(random() % (2 * noise_amplitude + 1)) - noise_amplitude, 0, max_value);
    if (max_value > 255) file << char(value >> 8);
    file << char(value);
  }
  return path;
}

/// The distance to the nearest point of a square grid that starts at half its spacing.
inline double compute_grid_distance(int x, int y, int spacing) {
  return std::hypot(x % spacing - spacing / 2.0, y % spacing - spacing / 2.0);
}

/// 12-bit nuclei of unequal size and brightness.
struct Nuclei {
  static constexpr int count = 7 * 5;

  static std::filesystem::path write_image(const std::filesystem::path& path) {
    return write_pnm(path, {7 * 50, 5 * 50}, 1, 65535, 25, [](int x, int y, int) {
      const int kind = (x / 50 + 2 * (y / 50)) % 5;
      return 200 + (1200 + 200 * kind) / (1 + std::exp(compute_grid_distance(x, y, 50) - 10 - kind));
    });
  }
};

/// A round core with dark pores, on a dark background that a threshold would classify as another pore.
struct PorousCore {
  static constexpr Size size{300, 300};
  static constexpr double radius = 140;

  static bool is_pore(int x, int y) { return compute_grid_distance(x, y, 30) < 8; }

  static std::filesystem::path write_image(const std::filesystem::path& path) {
    return write_pnm(path, size, 1, 255, 15, [](int x, int y, int) {
      return std::hypot(x - 150, y - 150) > radius || is_pore(x, y) ? 40 : 180;
    });
  }
};

/// H-shaped letters on paper with an illumination gradient; the darkest paper is darker than the brightest ink.
struct DocumentPage {
  static constexpr Size size{480, 300};

  static bool is_ink(int x, int y) {
    const int glyph_x = x % 24 - 4;
    const int glyph_y = y % 40 - 10;
    const bool in_letter =
        x > 24 && x < 456 && y > 40 && y < 280 && glyph_x >= 0 && glyph_x < 14 && glyph_y >= 0 && glyph_y < 20;
    return in_letter && (glyph_x < 4 || glyph_x >= 10 || (glyph_y >= 8 && glyph_y < 12));
  }

  static std::filesystem::path write_image(const std::filesystem::path& path) {
    return write_pnm(path, size, 1, 255, 3,
                     [](int x, int y, int) { return (240 - 0.34 * x) * (is_ink(x, y) ? 0.4 : 1); });
  }
};

/// A red, a green and a blue ball on gray. The red one's hues lie on both sides of 0.
struct DiskScene {
  static constexpr Size size{300, 100};

  static bool is_red(int x, int y) { return x < 100 && compute_grid_distance(x, y, 100) < 35; }

  static std::filesystem::path write_image(const std::filesystem::path& path) {
    return write_pnm(path, size, 3, 255, 8, [](int x, int y, int channel) {
      return compute_grid_distance(x, y, 100) >= 35 ? 120 : channel == x / 100 ? 200 : 30;
    });
  }
};

}  // namespace limen::scene
