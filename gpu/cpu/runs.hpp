#pragma once

#include "gpu/core/image.hpp"
#include "gpu/core/label_map.hpp"

// The loops over runs that are fastest in raster order on a CPU.
namespace limen::cpu {

/// Unites the runs into objects, and sets `count` and `object_indices`.
void label_runs(LabelMap& objects);

void write_labels(const LabelMap& objects, ImageView<uint32_t> labels);

}  // namespace limen::cpu
