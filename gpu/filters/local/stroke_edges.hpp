#pragma once

#include "gpu/filters/local/rules/sauvola.hpp"

namespace limen {

// Local thresholds for text that rely on the pixels of high contrast along its strokes.

/// Hadjadj, Meziane, Cherfa, Cheriet and Setitra (2016).
struct ISauvola : LocalThreshold<ISauvola> {
  static constexpr StepInfo info{
      "isauvola", "ISauvola", "Sauvola without the stains",
      "Ink is each 8-connected part of Sauvola's ink that holds a stroke edge: a pixel whose 3 x 3 contrast "
      "(highest - lowest) / (highest + lowest) is above Otsu's level for that contrast, and whose highest - lowest is "
      "over 9 times the noise."};

  float k = 0.2F;
  std::optional<float> range;

  static constexpr void describe_parameters(auto& self, auto&& field) { Sauvola::describe_parameters(self, field); }

  void adapt_to_image(const GrayImage& gray) { range = make_sauvola(gray).range; }
  BitMask select_foreground(const GrayImage& gray) const;
  AnyImage compute_surface(const GrayImage& gray) const;
  /// The rule that selects the candidates for ink, adapted to `gray`.
  Sauvola make_sauvola(const GrayImage& gray) const;
};

}  // namespace limen
