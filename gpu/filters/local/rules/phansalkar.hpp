#pragma once

#include "gpu/filters/local/local_threshold.hpp"
#include "gpu/kernels/numeric/elementary.hpp"

namespace limen {

/// Phansalkar, More, Sabale and Joshi (2011): raises Sauvola's level where the window is dark.
struct Phansalkar : WindowRule<Phansalkar> {
  static constexpr StepInfo info{
      "phansalkar", "Phansalkar", "Stained nuclei and other images of low contrast",
      "level = m (1 + p exp(-q m / white) + k (s / (r white) - 1)), with the window's mean m "
      "and deviation s."};

  float k = 0.25F;
  float r = 0.5F;
  float p = 2;
  float q = 10;
  std::optional<float> white;
  float black_level = 0;
  /// From `black_level` to `white`.
  float full_scale = 1;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.radius, radius_param);
    field(self.k, Param{"k", -1, 1, "Higher lowers the level in flat windows"}.copy_with_role(Role::primary));
    field(self.r, Param{"r", 0.01, 1, "The deviation that counts as full contrast, as a share of white"});
    field(self.p, Param{"p", 0, 10, "How much the level rises in dark windows"});
    field(self.q, Param{"q", 0, 50, "How dark a window must be for that"});
    field(self.white, Param{"white", 1e-30, unbounded, "Full brightness; auto is the highest value", Scale::intensity});
    field(self.foreground, foreground_param);
  }

  void adapt_to_image(const GrayImage& gray) {
    black_level = get_black_level(gray);
    if (!white) white = float(gray.get_histogram().find_inlier_range().second);
    full_scale = max_value(*white - black_level, 1e-30F);
  }

  LIMEN_HOST_DEVICE float compute_level(WindowStats window) const {
    const float m = window.mean - black_level;
    const float darkness = compute_exp2(m * (-q * std::numbers::log2e_v<float> / full_scale));
    return black_level + m * (1 + p * darkness + k * (window.deviation * (1 / (r * full_scale)) - 1));
  }
};

}  // namespace limen
