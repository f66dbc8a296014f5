#pragma once

#include "gpu/filters/family.hpp"
#include "gpu/filters/labels/input_layer.hpp"

namespace limen {

enum class GrowthMethod { distance, signal };
enum class BoundaryPolarity { dark, bright };

struct GrowCells : FilterBase<GrowCells, Family::mask> {
  static constexpr StepInfo info{
      "grow-cells", "Grow cells", "Divides the mask among an earlier layer's objects, such as nuclei",
      "The layer's objects are seeds, and grow through the mask along paths of 8-connected pixels. Each cell holds its "
      "seed, which is its parent; pixels without a path are dropped. By distance, a pixel joins the seed with the "
      "shortest path. By signal, the seeds flood the gray image as a watershed, which divides plateaus by distance.",
      "IdentifySecondaryObjects, seeded watershed, marker-controlled watershed, propagate, geodesic Voronoi"};
  static constexpr std::array<std::string_view, 2> method_names{"distance", "signal"};
  static constexpr std::array<std::string_view, 2> polarity_names{"dark", "bright"};

  std::string layer = {};
  GrowthMethod method = GrowthMethod::distance;
  BoundaryPolarity boundaries = BoundaryPolarity::dark;
  std::optional<Quantity> distance = {};

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.layer, make_layer_param("The layer that holds the seeds"));
    field(self.method,
          Param::make_choice("method", method_names,
                             "Whether cells meet halfway, or where this layer's gray image has a boundary"));
    field(self.boundaries,
          Param::make_choice("boundaries", polarity_names,
                             "For method=signal: dark for gaps between cells, bright for a stain of their membranes"));
    field(self.distance, Param{"distance", 0, 10000, "The longest path from any seed, in pixel widths or as in 20um",
                               Scale::logarithmic, "unlimited"}
                             .make_length()
                             .copy_with_role(Role::upper_bound));
  }

  void apply_step(StepResult& step_result) const;
};

}  // namespace limen
