#include "gpu/filters/manual/corrections.hpp"

#include <algorithm>
#include <format>
#include <map>

#include "gpu/filters/manual/correction.hpp"
#include "gpu/filters/manual/pixel_set.hpp"
#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/operators.hpp"

// Only the objects under the strokes are copied to the host and edited there; all others stay on the back end.
namespace limen {
namespace {

/// A line of this radius is 4-connected, so it separates 8-connected pixels.
constexpr double cut_radius = 0.75;

struct Stroke {
  CorrectionKind kind;
  PixelSet pixels;
  PixelSet first_pixel;
};

Stroke rasterise_correction(Correction correction, const Warp& warp) {
  const AffineMap from_source = warp.to_source.compute_inverse();
  for (Point& point : correction.points) point = from_source.map_point(point);
  const double radius = correction.uses_brush()                  ? correction.radius
                        : correction.kind == CorrectionKind::cut ? cut_radius
                                                                 : 0.5;
  return {correction.kind, PixelSet::make_stroke(correction.points, radius, warp.size),
          PixelSet::make_stroke(std::span(correction.points).first(1), 0, warp.size)};
}

struct EditedObject {
  PixelSet pixels;
  /// The object whose attributes it has; beyond the last for a painted one.
  uint64_t source_index;
};

std::vector<EditedObject> download_objects(const KeyedLabelMap& objects) {
  const std::vector<Run> runs = objects.map.runs.copy_to_vector();
  const std::vector<uint32_t> indices = objects.map.object_indices.copy_to_vector();
  std::vector<std::vector<Run>> object_runs(objects.map.count);
  for (size_t i = 0; i < runs.size(); ++i) object_runs[indices[i]].push_back(runs[i]);
  std::vector<EditedObject> downloaded;
  for (const uint64_t key : objects.keys.copy_to_vector())
    downloaded.push_back({PixelSet(std::move(object_runs[downloaded.size()])), key});
  return downloaded;
}

/// The parts of `object` on the sides of `line`, which share the line's pixels. Components that the line misses
/// join the first part. Empty if the line does not divide it.
std::vector<PixelSet> cut_object(const PixelSet& object, const PixelSet& line) {
  PixelSet crossed;
  size_t crossed_count = 0;
  for (const PixelSet& component : object.find_components()) {
    if ((component & line).is_empty()) continue;
    crossed = crossed | component;
    ++crossed_count;
  }
  std::vector<PixelSet> parts = (crossed - line).find_components();
  if (parts.size() <= crossed_count) return {};
  // Each round gives the parts the line's pixels next to them.
  PixelSet unassigned = object & line;
  for (bool has_progress = true; has_progress;) {
    has_progress = false;
    for (PixelSet& part : parts) {
      const PixelSet adjacent = unassigned & part.dilate_set();
      has_progress |= !adjacent.is_empty();
      part = part | adjacent;
      unassigned = unassigned - adjacent;
    }
  }
  parts.front() = parts.front() | unassigned | (object - crossed);
  return parts;
}

/// Returns whether the stroke changed an object. A deleted object remains in the list, without pixels.
bool apply_stroke(std::vector<EditedObject>& objects, const Stroke& stroke) {
  std::vector<size_t> touched;
  for (size_t i = 0; i < objects.size(); ++i) {
    if (!(objects[i].pixels & stroke.pixels).is_empty()) touched.push_back(i);
  }
  switch (stroke.kind) {
    case CorrectionKind::remove:
      for (const size_t index : touched) objects[index].pixels = {};
      return !touched.empty();
    case CorrectionKind::erase:
      for (const size_t index : touched) objects[index].pixels = objects[index].pixels - stroke.pixels;
      return !touched.empty();
    case CorrectionKind::merge:
      for (size_t i = 1; i < touched.size(); ++i)
        objects[touched[0]].pixels = objects[touched[0]].pixels | std::exchange(objects[touched[i]].pixels, {});
      return touched.size() > 1;
    case CorrectionKind::cut: {
      const size_t old_count = objects.size();
      for (const size_t index : touched) {
        for (PixelSet& part : cut_object(objects[index].pixels, stroke.pixels)) {
          objects[index].pixels = {};
          objects.push_back({std::move(part), objects[index].source_index});
        }
      }
      return objects.size() > old_count;
    }
    case CorrectionKind::paint: break;
  }
  PixelSet background = stroke.pixels;
  for (const size_t index : touched) background = background - objects[index].pixels;
  const auto owner = std::ranges::find_if(
      touched, [&](size_t index) { return !(objects[index].pixels & stroke.first_pixel).is_empty(); });
  EditedObject& painted = owner != touched.end() ? objects[*owner] : objects.emplace_back(PixelSet(), UINT64_MAX);
  painted.pixels = painted.pixels | background;
  return !background.is_empty();
}

/// The objects of `mask` outside `replaced`, and `objects`.
Mask replace_objects(const Mask& mask, const BitMask& replaced, std::span<const EditedObject> objects) {
  const LabelMap& map = mask.get_label_map();
  std::map<std::pair<int, int>, std::pair<Run, uint32_t>> sorted_runs;
  for (size_t i = 0; i < objects.size(); ++i) {
    for (const Run& run : objects[i].pixels.get_runs())
      sorted_runs[{run.y, run.begin}] = {run, uint32_t(map.count + i)};
  }
  std::vector<Run> runs;
  std::vector<uint32_t> run_keys;
  for (const auto& [position, keyed_run] : sorted_runs) {
    runs.push_back(keyed_run.first);
    run_keys.push_back(keyed_run.second);
  }
  Backend& backend = map.mask.get_backend();
  const KeyedLabelMap result =
      backend.get_object_ops().overlay_runs(map, ~replaced, {backend, runs}, {backend, run_keys});
  std::vector<uint64_t> source_indices = result.keys.copy_to_vector();
  for (uint64_t& index : source_indices) index = index < map.count ? index : objects[index - map.count].source_index;
  return inherit_attributes(mask, result.map, source_indices, mask.get_connectivity());
}

}  // namespace

void Corrections::check_parameters() const { parse_corrections(edits); }

void Corrections::apply_step(StepResult& step_result) const {
  std::vector<Stroke> strokes;
  std::vector<Run> stroke_runs;
  for (const Correction& correction : parse_corrections(edits)) {
    if (correction.plane.value_or(step_result.plane) != step_result.plane) continue;
    strokes.push_back(rasterise_correction(correction, step_result.get_warp()));
    std::ranges::copy(strokes.back().pixels.get_runs(), std::back_inserter(stroke_runs));
  }
  size_t applied_count = 0;
  if (!stroke_runs.empty()) {
    Backend& backend = step_result.gray.get_backend();
    ObjectOps& ops = backend.get_object_ops();
    const LabelMap& map = step_result.mask.get_label_map();
    const BitMask stroke_mask = ops.make_run_mask(map.mask.get_size(), {backend, stroke_runs});
    if (const BitMask& valid = step_result.gray.get_valid_mask()) {
      const PixelSet paintable(ops.label_objects(stroke_mask & valid, Connectivity::eight).runs.copy_to_vector());
      for (Stroke& stroke : strokes) stroke.pixels = stroke.pixels & paintable;
    }
    const BitMask touched = ops.select_seeded_objects(map, stroke_mask);
    std::vector<EditedObject> objects = download_objects(ops.crop_labels(map, touched));
    for (const Stroke& stroke : strokes) applied_count += apply_stroke(objects, stroke) ? 1 : 0;
    replace_mask(step_result, replace_objects(step_result.mask, touched, objects));
    set_note_if_empty(step_result, "no object is left after the corrections");
  }
  auto total = std::ranges::find(step_result.summary_values, info.id, &SummaryValue::name);
  if (total == step_result.summary_values.end())
    total = step_result.summary_values.insert(total, {std::string(info.id), 0});
  total->value += double(applied_count);
  if (applied_count < strokes.size())
    step_result.estimates.push_back({"corrections without effect", std::to_string(strokes.size() - applied_count)});
}

}  // namespace limen
