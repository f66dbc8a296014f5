#include "app/ui/image/object_numbers.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>

#include "app/ui/image/scenes.hpp"
#include "app/ui/toolkit/paint.hpp"
#include "gpu/ops/object_ops.hpp"

namespace limen::gui {
namespace {

/// In screen pixels at 96 DPI.
constexpr float label_cell_side = 4;

/// The cells of one object.
struct ObjectCells {
  Point sum;
  int count = 0;
  /// The cell nearest to their centroid, which may lie outside a concave object.
  int centre_index = 0;
  double centre_distance = INFINITY;
};

std::map<uint32_t, ObjectCells> find_object_cells(std::span<const uint32_t> labels, int width) {
  std::map<uint32_t, ObjectCells> objects;
  const auto visit_cells = [&](auto&& visit) {
    for (int index = 0; index < std::ssize(labels); ++index) {
      const auto [y, x] = std::div(index, width);
      if (labels[index] != 0) visit(objects[labels[index]], index, x, y);
    }
  };
  visit_cells([](ObjectCells& cells, int, int x, int y) {
    cells.sum = {cells.sum.x + x, cells.sum.y + y};
    ++cells.count;
  });
  visit_cells([](ObjectCells& cells, int index, int x, int y) {
    const double distance = std::abs(x - cells.sum.x / cells.count) + std::abs(y - cells.sum.y / cells.count);
    if (distance < cells.centre_distance)
      std::tie(cells.centre_index, cells.centre_distance) = std::pair(index, distance);
  });
  return objects;
}

}  // namespace

void ObjectNumbers::draw_numbers(Ui& ui, const ImageTransform& transform, const StepResult& result) {
  const Viewport viewport = transform.camera.get_viewport();
  if (result.cache_key != result_key_ || viewport != viewport_) {
    result_key_ = result.cache_key;
    viewport_ = viewport;
    place_labels(ui, result.mask);
  }
  for (const auto& [number, position] : labels_) {
    const ImVec2 centre = transform.convert_to_window(position);
    draw_image_label(ui, centre, std::to_string(number));
    ui.widget_rects[std::format("number.{}", number)] = Rect::make_from_corner(centre, {1, 1});
  }
}

void ObjectNumbers::place_labels(Ui& ui, const Mask& mask) {
  const float cell_side = ui.scale_px(label_cell_side);
  const double factor = cell_side * get_screen_density();
  const Size size{int(viewport_.samples.width / factor) + 1, int(viewport_.samples.height / factor) + 1};
  const Viewport grid{size, viewport_.left, viewport_.top, viewport_.zoom / factor};
  const std::vector<uint32_t> cells =
      mask.get_bits().get_backend().get_object_ops().sample_labels(mask.get_label_map(), grid).copy_to_vector();
  std::vector<std::pair<uint32_t, ObjectCells>> objects(std::from_range, find_object_cells(cells, size.width));
  // Where numbers would overlap, the larger object keeps its own.
  std::ranges::stable_sort(objects, std::greater(), [](const auto& object) { return object.second.count; });

  labels_.clear();
  std::vector<bool> is_covered(cells.size());
  for (const auto& [number, object] : objects) {
    const auto [y, x] = std::div(object.centre_index, size.width);
    if (is_covered[object.centre_index]) continue;
    const auto half_width =
        int(std::ceil((measure_text(ui, std::to_string(number), Font::small).x / 2 + ui.scale_px(3)) / cell_side));
    const auto half_height = int(std::ceil(ui.scale_px(8) / cell_side));
    std::vector<size_t> footprint;
    for (int row = y - half_height; row <= y + half_height; ++row) {
      for (int column = x - half_width; column <= x + half_width; ++column) {
        if (size.contains_point(column, row)) footprint.push_back(size_t(row) * size.width + column);
      }
    }
    if (std::ranges::any_of(footprint, [&](size_t index) { return is_covered[index]; })) continue;
    for (const size_t index : footprint) is_covered[index] = true;
    labels_.push_back({number, {grid.left + (x + 0.5) / grid.zoom, grid.top + (y + 0.5) / grid.zoom}});
  }
}

}  // namespace limen::gui
