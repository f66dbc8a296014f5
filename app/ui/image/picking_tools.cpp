#include "app/ui/image/picking_tools.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>
#include <utility>
#include <vector>

#include "app/ui/toolkit/paint.hpp"
#include "gpu/analysis/channel_selection.hpp"
#include "gpu/analysis/stains.hpp"
#include "gpu/ops/object_ops.hpp"

namespace limen::gui {
namespace {

void draw_stroke(const Ui& ui, const ImageTransform& transform, const Stroke& stroke) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const float radius = std::max(stroke.radius * transform.get_scale(), 1.F);
  const auto draw_pass = [&](float pass_radius, ImU32 colour) {
    for (size_t i = 0; i < stroke.points.size(); ++i) {
      const ImVec2 point = transform.convert_to_window({stroke.points[i].x, stroke.points[i].y});
      canvas.AddCircleFilled(point, pass_radius, colour);
      if (i == 0) continue;
      canvas.AddLine(transform.convert_to_window({stroke.points[i - 1].x, stroke.points[i - 1].y}), point, colour,
                     2 * pass_radius);
    }
  };
  draw_pass(radius + ui.scale_px(1), stroke.is_positive ? palette::canvas : palette::text);
  draw_pass(radius, stroke.is_positive ? palette::positive_example : palette::negative_example);
}

bool is_brush(Tool tool) { return tool == Tool::positive_brush || tool == Tool::negative_brush; }

/// The mean of the finite pixels among the 3 x 3 around `centre`, as a colour parameter. Empty if there are none.
std::string format_mean_colour(const MultiChannelImage& image, PixelPosition centre, double white) {
  RgbVector sums{};
  int count = 0;
  for (const auto [dy, dx] : std::views::cartesian_product(std::views::iota(-1, 2), std::views::iota(-1, 2))) {
    if (!image.get_size().contains_point(centre.x + dx, centre.y + dy)) continue;
    RgbVector colour{};
    for (size_t channel = 0; channel < colour.size(); ++channel)
      colour[channel] = image.channels[channel].fetch_pixel(centre.x + dx, centre.y + dy);
    if (!std::isfinite(compute_vector_length(colour))) continue;
    std::ranges::transform(sums, colour, sums.begin(), std::plus{});
    ++count;
  }
  if (count == 0) return "";
  const auto scale_sum = [&](double sum) {
    return std::lround(std::clamp(sum / count / white, 0.0, 1.0) * max_colour_component);
  };
  return std::format("{},{},{}", scale_sum(sums[0]), scale_sum(sums[1]), scale_sum(sums[2]));
}

/// Sets the parameter ViewState::pipette_key while the button is held, and then ends the tool.
void pick_colour_parameter(const EditorContext& editor, const Gesture& gesture, const MultiChannelImage& image) {
  if (gesture.released) editor.state.tool = Tool::pan;
  if (!editor.state.hovered_pixel || !(gesture.pressed || (gesture.held && gesture.has_moved))) return;
  for (StepEntry& step : editor.document.get_steps().get_entries()) {
    if (!step.is_enabled || !find_field_by_key(step.filter, editor.state.pipette_key)) continue;
    const std::optional<double> white = find_role_field(step.filter, Role::white).and_then(&Field::value);
    const std::string colour =
        format_mean_colour(image, *editor.state.hovered_pixel, white ? *white : estimate_white(image));
    if (!colour.empty()) set_parameter_text(step.filter, editor.state.pipette_key, colour);
  }
}

}  // namespace

void Brush::handle_gesture(const Ui& ui, const EditorContext& editor, const ImageTransform& transform,
                           const Gesture& gesture) {
  Document& document = editor.document;
  if (!is_brush(editor.state.tool)) return stroke_.reset();
  if (gesture.pressed) {
    // The radius is at least half a pixel's diagonal; otherwise a stroke could miss every pixel centre.
    stroke_ = {editor.state.tool == Tool::positive_brush, document.plane,
               std::max(ui.scale_px(editor.state.brush_radius) / transform.get_scale(), 0.71F)};
  }
  if (!stroke_) return;
  const Vertices::Point position{float(gesture.position.x), float(gesture.position.y)};
  std::vector<Vertices::Point>& points = stroke_->points;
  if (gesture.held) {
    if (points.empty() ||
        std::hypot(position.x - points.back().x, position.y - points.back().y) > stroke_->radius / 2) {
      points.push_back(position);
    }
    return;
  }
  document.strokes.push_back(*std::exchange(stroke_, std::nullopt));
  if (document.has_examples()) editor.queries.start_fitting();
}

void Brush::draw_strokes(const Ui& ui, const EditorContext& editor, const ImageTransform& transform) const {
  if (editor.state.tab != Tab::teach && !is_brush(editor.state.tool)) return;
  const Document& document = editor.document;
  for (const Stroke& stroke : document.strokes) {
    if (stroke.plane == document.plane) draw_stroke(ui, transform, stroke);
  }
  if (stroke_) draw_stroke(ui, transform, *stroke_);
  if (!is_brush(editor.state.tool) || !editor.state.hovered_pixel) return;
  draw_brush_cursor(ui, editor.state.brush_radius);
}

void pick_colour(const EditorContext& editor, const Gesture& gesture) {
  const MultiChannelImage& source_image = editor.get_preview()->final_result.source;
  if (!source_image.is_rgb) {
    editor.state.tool = Tool::pan;
    return;
  }
  if (!editor.state.pipette_key.empty()) return pick_colour_parameter(editor, gesture, source_image);
  if (!editor.state.hovered_pixel || !(gesture.pressed || (gesture.held && gesture.has_moved))) return;
  StepList& steps = editor.document.get_steps();
  const bool widens = (!gesture.pressed || ImGui::GetIO().KeyShift) && steps.find_threshold_entry();
  steps.set_step(sample_colour(source_image, editor.state.hovered_pixel->x, editor.state.hovered_pixel->y,
                               widens ? &steps.find_threshold_entry()->filter : nullptr));
}

void select_object(const EditorContext& editor) {
  const Preview& preview = *editor.get_preview();
  const Mask& mask = preview.final_result.mask;
  editor.state.selection.reset();
  if (!mask || !editor.state.hovered_pixel || preview.options.inspected_step_count) return;
  const auto find_label_within = [&](double search_radius) {
    const Viewport sample_viewport{{1, 1},
                                   editor.state.hovered_pixel->x - search_radius,
                                   editor.state.hovered_pixel->y - search_radius,
                                   1 / (2 * search_radius + 1)};
    return mask.get_bits()
        .get_backend()
        .get_object_ops()
        .sample_labels(mask.get_label_map(), sample_viewport)
        .fetch_pixel(0, 0);
  };
  // Zoomed out, a small object is hard to hit exactly.
  const uint32_t exact_label = find_label_within(0);
  const uint32_t label =
      exact_label != 0 ? exact_label : find_label_within(std::floor(3 / editor.document.camera.get_zoom()));
  if (label == 0) return;
  editor.state.selection = {preview.final_result.cache_key, label - 1, true};
  editor.state.tab = Tab::objects;
}

}  // namespace limen::gui
