#include "gpu/analysis/region_membership.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "gpu/analysis/measurements.hpp"
#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {

std::vector<RegionContent> find_region_contents(const StepResult& step_result) {
  const std::vector<NamedRegion>& regions = step_result.region.named;
  if (regions.empty()) return {};
  const LabelMap& objects = step_result.mask.get_label_map();
  const std::vector<double> areas = measure_areas(objects).copy_to_vector();
  std::vector<double> max_overlaps(objects.count);
  std::vector<size_t> best_regions(objects.count);
  std::vector<double> named_overlaps(objects.count);
  std::vector<RegionContent> contents(regions.size());
  for (size_t region = 0; region < regions.size(); ++region) {
    const BitMask& shapes = regions[region].shapes;
    Totals& totals = contents[region].totals;
    totals.valid_pixel_count = count_set_pixels(restrict_mask(shapes, step_result.gray.get_valid_mask()));
    const KeyedLabelMap inside = shapes.get_backend().get_object_ops().crop_labels(objects, shapes);
    const std::vector<uint64_t> indices = inside.keys.copy_to_vector();
    const std::vector<double> overlaps = measure_areas(inside.map).copy_to_vector();
    for (size_t i = 0; i < indices.size(); ++i) {
      const auto object = uint32_t(indices[i]);
      totals.foreground_pixel_count += uint64_t(overlaps[i]);
      named_overlaps[object] += overlaps[i];
      if (2 * overlaps[i] > areas[object]) contents[region].object_indices.push_back(object);
      if (overlaps[i] <= max_overlaps[object]) continue;
      max_overlaps[object] = overlaps[i];
      best_regions[object] = region;
    }
  }
  for (uint32_t object = 0; object < objects.count; ++object) {
    // The shapes without a name count as one more region.
    const bool is_named = max_overlaps[object] >= areas[object] - named_overlaps[object];
    if (is_named && 2 * max_overlaps[object] <= areas[object])
      contents[best_regions[object]].object_indices.push_back(object);
  }
  for (RegionContent& content : contents) {
    std::ranges::sort(content.object_indices);
    content.totals.object_count = content.object_indices.size();
  }
  return contents;
}

MeasurementColumn make_region_column(const StepResult& step_result) {
  MeasurementColumn column{"region", "", std::vector<double>(step_result.mask.get_label_map().count),
                           ColumnRole::identifier};
  column.labels = {""};
  const std::vector<RegionContent> contents = find_region_contents(step_result);
  for (size_t region = 0; region < contents.size(); ++region) {
    std::map<double, double> extended_labels;
    for (const uint32_t object : contents[region].object_indices) {
      const auto [label, is_new] = extended_labels.try_emplace(column.values[object], column.labels.size());
      if (is_new) {
        const std::string earlier = column.labels[size_t(label->first)];
        column.labels.push_back(earlier + (earlier.empty() ? "" : " + ") + step_result.region.named[region].name);
      }
      column.values[object] = label->second;
    }
  }
  return column;
}

}  // namespace limen
