#pragma once

#include "gpu/filters/family.hpp"
#include "gpu/filters/labels/input_layer.hpp"

namespace limen {

struct Colocalise : FilterBase<Colocalise, Family::table> {
  static constexpr StepInfo info{
      "colocalise", "Colocalise", "Measures the overlap and the correlation with an earlier layer",
      "Compares the two layers' masks and original channels, on the pixels that are valid in both. Each object gets "
      "LAYER_overlap, the fraction of its area in the other mask; LAYER_manders, the fraction of its intensity there; "
      "and LAYER_pearson, the correlation of the channels. The summary gets LAYER_pearson, LAYER_manders_m1, "
      "LAYER_manders_m2 and LAYER_jaccard over all of those pixels, background included.",
      "colocalize, colocalization, colocalisation, MeasureColocalization, Coloc 2, JACoP, Manders, Pearson, overlap"};

  std::string layer = {};

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.layer, make_layer_param("The layer whose mask and channel are compared"));
  }

  void apply_step(StepResult& step_result) const;
};

}  // namespace limen
