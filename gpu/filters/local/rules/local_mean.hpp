#pragma once

#include "gpu/filters/local/local_threshold.hpp"

namespace limen {

struct LocalMean : WindowRule<LocalMean> {
  static constexpr StepInfo info{"local-mean", "Local mean", "Objects that stand out from their surroundings",
                                 "level = the window's mean, moved by offset toward the foreground.",
                                 "adaptive threshold, adaptiveThreshold, auto local threshold"};
  static constexpr bool uses_deviation = false;

  std::optional<float> offset;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.radius, radius_param);
    field(self.offset, offset_param);
    field(self.foreground, foreground_param);
  }

  void adapt_to_image(const GrayImage& gray) {
    if (!offset) offset = compute_noise_margin(gray, 5);
  }

  LIMEN_HOST_DEVICE float compute_level(WindowStats window) const { return window.mean + apply_polarity(*offset); }
};

}  // namespace limen
