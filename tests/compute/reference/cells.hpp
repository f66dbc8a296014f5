#pragma once

#include "gpu/core/colocalisation.hpp"
#include "tests/compute/grid.hpp"

namespace limen::test {

/// Each pixel's seed by Dijkstra's algorithm, or 0; not renumbered. `levels` is null for growth by distance.
LabelGrid grow_reference_cells(const LabelGrid& seeds, const BitGrid& mask, const Plane* levels,
                               double max_distance = HUGE_VAL, double aspect = 1);

/// Over the pixels of `selection` that are valid in both channels.
Colocalisation compute_reference_colocalisation(const std::vector<Plane>& channels, const std::vector<BitGrid>& masks,
                                                const BitGrid& selection);

}  // namespace limen::test
