#include "app/model/editing/geometry_edits.hpp"

#include <algorithm>
#include <cmath>

#include "app/model/editing/region_shape.hpp"
#include "gpu/core/error.hpp"
#include "gpu/filters/geometry/geometry.hpp"

namespace limen::gui {
namespace {

StepList& get_first_layer_steps(Document& document) { return document.layers.get_layers().front().steps; }

/// std::nullopt if a step fails.
std::optional<Warp> try_compute_warp(const Document& document, std::span<const Step> steps) try {
  return compute_warp(steps, document.get_info().size, get_pixel_aspect(document.get_scale().native));
} catch (const StepError&) {
  return {};
}

/// The warp of the displayed image, which omits a geometry step that fails and those after it.
Warp find_document_warp(Document& document) {
  for (Steps steps = get_first_layer_steps(document).get_enabled_steps();; steps.pop_back()) {
    if (const std::optional<Warp> warp = try_compute_warp(document, steps)) return *warp;
  }
}

/// From positions in the result of `old_warp` to those in the result of `new_warp`.
AffineMap make_position_map(const Warp& old_warp, const Warp& new_warp) {
  return new_warp.to_source.compute_inverse().compose_after(old_warp.to_source);
}

void move_strokes_and_camera(Document& document, const AffineMap& map) {
  for (Stroke& stroke : document.strokes) {
    for (Vertices::Point& point : stroke.points) {
      const Point mapped = map.map_point({point.x, point.y});
      point = {float(mapped.x), float(mapped.y)};
    }
  }
  document.camera.fit_image();
}

bool is_sideways(const Warp& warp) { return std::abs(warp.to_source.x_axis.y) > std::abs(warp.to_source.x_axis.x); }

/// Appends `added`. If the last geometry step is of the same kind, the steps that `merge(last)` returns replace both.
template <class Filter>
void append_geometry_step(Document& document, const Filter& added, auto&& merge) {
  const GeometryEditScope scope(document);
  StepList& steps = get_first_layer_steps(document);
  const auto count = size_t(std::ranges::count(steps.get_entries(), Family::geometry,
                                               [](const StepEntry& entry) { return get_step_family(entry.filter); }));
  StepEntry* const last = count > 0 ? &steps.get_entries()[count - 1] : nullptr;
  const Filter* const previous = last && last->is_enabled ? last->filter.get_if<Filter>() : nullptr;
  const Steps merged = previous ? merge(*previous) : Steps{added};
  if (previous) steps.remove_step(count - 1);
  for (const Step& step : merged) steps.add_step(step);
}

}  // namespace

GeometryEditScope::GeometryEditScope(Document& document)
    : document_(&document), old_warp_(find_document_warp(document)) {}

// NOLINTNEXTLINE(bugprone-exception-escape): the positions are clamped to the parameters' ranges.
GeometryEditScope::~GeometryEditScope() {
  const Warp new_warp = find_document_warp(*document_);
  if (old_warp_ == new_warp) return;
  const AffineMap map = make_position_map(old_warp_, new_warp);
  for (LayerEntry& layer : document_->layers.get_layers()) {
    for (StepEntry& entry : layer.steps.get_entries()) {
      if (get_step_family(entry.filter) != Family::region) continue;
      entry.filter = map_region(entry.filter, old_warp_.size, map, is_sideways(old_warp_) != is_sideways(new_warp));
    }
  }
  move_strokes_and_camera(*document_, map);
}

void replace_layers(Document& document, LayerList layers) {
  const Warp old_warp = find_document_warp(document);
  document.set_layers(std::move(layers));
  const Warp new_warp = find_document_warp(document);
  if (old_warp != new_warp) move_strokes_and_camera(document, make_position_map(old_warp, new_warp));
}

void rotate_document(Document& document, int degrees) {
  Rotate added;
  added.angle = float(degrees);
  append_geometry_step(document, added, [&](Rotate merged) {
    merged.angle = std::remainder(merged.angle + added.angle, 360.F);
    return merged.angle == 0 ? Steps() : Steps{merged};
  });
}

void flip_document(Document& document, bool is_vertical) {
  Flip added;
  added.direction = is_vertical ? FlipDirection::vertical : FlipDirection::horizontal;
  append_geometry_step(document, added, [&](const Flip& previous) {
    return previous.direction == added.direction ? Steps() : Steps{previous, added};
  });
}

void crop_document(Document& document, Size displayed_size, Point corner, Point opposite_corner) {
  const auto round_to_edge = [](double position, int side) {
    return int(std::clamp<double>(std::round(position), 0, side));
  };
  Crop added;
  added.x = round_to_edge(std::min(corner.x, opposite_corner.x), displayed_size.width);
  added.y = round_to_edge(std::min(corner.y, opposite_corner.y), displayed_size.height);
  added.width = round_to_edge(std::max(corner.x, opposite_corner.x), displayed_size.width) - added.x;
  added.height = round_to_edge(std::max(corner.y, opposite_corner.y), displayed_size.height) - added.y;
  if (added.width == 0 || added.height == 0) return;
  append_geometry_step(document, added, [&](const Crop& previous) {
    Crop merged = added;
    // A crop outside its input fails, so that the input is displayed.
    if (try_compute_warp(document, get_first_layer_steps(document).get_enabled_steps())) {
      merged.x += previous.x;
      merged.y += previous.y;
    }
    return Steps{merged};
  });
}

}  // namespace limen::gui
