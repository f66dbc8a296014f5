#include "gpu/filters/labels/grow_cells.hpp"

#include <cmath>

#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

/// The flood reaches the boundaries last.
GrowthRelief make_growth_relief(const GrayImage& gray, BoundaryPolarity boundaries) {
  const auto [low, high] = gray.get_histogram_range();
  return boundaries == BoundaryPolarity::bright ? GrowthRelief{gray.get_image(), low, high}
                                                : GrowthRelief{gray.get_image(), high, low};
}

}  // namespace

void GrowCells::apply_step(StepResult& step_result) const {
  GrowthSettings settings{.max_distance = HUGE_VAL, .aspect = get_pixel_aspect(step_result.pixel_size)};
  if (distance)
    settings.max_distance = convert_to_pixel_widths(*distance, step_result.get_scale(), "grow-cells: distance");
  if (method == GrowthMethod::signal) settings.relief = make_growth_relief(step_result.gray, boundaries);

  const LabelMap& seeds = get_input_layer(step_result).mask.get_label_map();
  const BitMask mask = restrict_mask(step_result.mask.get_bits() | seeds.mask, step_result.gray.get_valid_mask());
  const KeyedLabelMap cells = mask.get_backend().get_object_ops().grow_labels(seeds, mask, settings);
  const std::vector<uint64_t> seed_indices = cells.keys.copy_to_vector();
  ParentLink link{std::string(step_result.input_layer_name), {seed_indices.begin(), seed_indices.end()}};
  if (!step_result.note.empty() && step_result.mask.get_pixel_count() == 0 && cells.map.count > 0)
    step_result.note = "The cells are only their seeds: the earlier steps select nothing.";
  step_result.mask = Mask(cells.map, step_result.mask.get_connectivity(), {{std::move(link)}});
  set_note_if_empty(step_result, "the layer of the seeds has no objects in the region");
}

}  // namespace limen
