#pragma once

#include "gpu/filters/family.hpp"

namespace limen {

/// Lindeberg, "Feature detection with automatic scale selection", 1998, at one scale.
struct Spots : FilterBase<Spots, Family::local> {
  static constexpr StepInfo info{
      "spots", "Spots", "Foci and other small dots; those that touch stay separate",
      "The response is the Laplacian of a Gaussian with sigma = diameter / √8. A spot is a local maximum of it above "
      "prominence x the response's deviation on noise; the noise is the given one or that of the surrounding 13 x 13 "
      "pixels, whichever is greater. Maxima on ridges and edges are dropped. A spot has the pixels that ascend to its "
      "maximum and reach edge x its response.",
      "foci, puncta, speckles, FISH, find maxima, Laplacian of Gaussian, blob_log"};

  static constexpr double min_diameter = 2;
  static constexpr double max_diameter = 100;

  float prominence = 8;
  Quantity diameter{6};
  float edge_fraction = 0.5F;
  std::optional<float> noise;
  Foreground foreground = Foreground::bright;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.prominence,
          Param{"prominence", 2, 500, "How far a spot must stand out, in multiples of the noise", Scale::logarithmic}
              .copy_with_role(Role::primary));
    field(self.diameter, Param{"diameter", min_diameter, max_diameter,
                               "The typical spot's width, in pixel widths or as in 0.5um", Scale::logarithmic}
                             .make_length());
    field(self.edge_fraction, Param{"edge", 0.05, 0.95, "Where the outline lies, as a share of each spot's response"});
    field(self.noise, Param{"noise", 0, unbounded, "The standard deviation of the background's pixel values",
                            Scale::intensity_difference});
    field(self.foreground, polarity_param);
  }

  void apply_step(StepResult& step_result) const;
};

}  // namespace limen
