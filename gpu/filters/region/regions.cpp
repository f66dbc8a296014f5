#include "gpu/filters/region/regions.hpp"

#include <algorithm>
#include <format>

#include "gpu/analysis/region_membership.hpp"
#include "gpu/core/error.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {

void add_to_region(StepResult& step_result, const Outline& outline, RegionMode mode, const std::string& name) {
  if (name == whole_region_name)
    throw StepError(std::format("name={} is reserved for the summary's row of all regions; choose another", name));
  const BitMask shape =
      step_result.gray.get_backend().get_pixel_ops().rasterise_outline(step_result.gray.get_size(), outline);
  BitMask& shapes = mode == RegionMode::include ? step_result.region.included : step_result.region.excluded;
  shapes = unite_masks(shapes, shape);
  if (mode == RegionMode::include && !name.empty()) {
    std::vector<NamedRegion>& regions = step_result.region.named;
    const auto found = std::ranges::find(regions, name, &NamedRegion::name);
    NamedRegion& region = found == regions.end() ? regions.emplace_back(name) : *found;
    region.shapes = unite_masks(region.shapes, shape);
  }
  step_result.set_source_channel(step_result.unfiltered);
}

void Polygon::check_parameters() const {
  const std::span<const Vertices::Ring> rings = points.get_rings();
  if (rings.empty() || std::ranges::any_of(rings, [](const Vertices::Ring& ring) { return ring.size() < 3; }))
    throw RecipeError("polygon: give each ring at least three corners, such as points=0,0;90,10;40,80");
}

}  // namespace limen
