#pragma once

#include "gpu/filters/local/local_threshold.hpp"

namespace limen {

/// Based on Lu, Su and Tan (2010): normalizes by the paper background, then derives local levels from the strong stroke
/// edges.
struct Ink : LocalFamily<Ink> {
  static constexpr StepInfo info{
      "ink", "Ink", "Writing and print on stained paper, without what shows through",
      "With w the stroke width: darkness = 1 - value / paper, where the paper is the closing by a square of radius 1.5 "
      "w + 2, or 6 times that under thick marks with sharp edges. With g Otsu's level for the crests of the darkness "
      "gradient, stroke edges are Canny's edges between 0.3 g and sharpness x g. The level is the mean darkness of the "
      "edges within w / 3, moved toward the paper's by weight, and about Otsu's level where edges are few. Marks "
      "without an edge above sharpness x g are dropped. The automatic sharpness, from 0.9 to 1.9 and beyond the "
      "paper's grain, is where it changes the fewest edges. The automatic width is twice the ink's area over its "
      "perimeter. A page of two values is already black and white, and is selected as it is.",
      "document binarization, OCR"};

  static constexpr Foreground default_foreground = Foreground::dark;

  float weight = 0.2F;
  std::optional<float> sharpness;
  std::optional<float> stroke_width;
  std::optional<Foreground> foreground;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.weight, Param{"weight", -0.5, 0.8, "Higher makes the strokes bolder"}.copy_with_role(Role::primary));
    field(self.sharpness, Param{"sharpness", 0.3, 5, "Higher drops show-through; lower keeps faint writing"});
    field(self.stroke_width, Param{"stroke", 1, 100, "The typical stroke's width, in pixels", Scale::logarithmic});
    field(self.foreground, Param::make_choice("foreground", foreground_names, "Whether the ink is bright or dark")
                               .copy_with_role(Role::foreground));
  }

  void apply_step(StepResult& step_result) const;
};

}  // namespace limen
