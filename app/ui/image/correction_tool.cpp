#include "app/ui/image/correction_tool.hpp"

#include <algorithm>
#include <cmath>

#include "app/model/editing/correction_edits.hpp"
#include "app/ui/toolkit/widgets.hpp"

namespace limen::gui {
namespace {

constexpr float max_screen_brush_radius = 40;

void draw_correction(const Ui& ui, const ImageTransform& transform, const Correction& correction, const AffineMap& map,
                     bool is_draft) {
  const bool removes = correction.kind == CorrectionKind::remove || correction.kind == CorrectionKind::erase;
  const ImU32 colour = removes                                  ? palette::error
                       : correction.kind == CorrectionKind::cut ? palette::text
                                                                : palette::success;
  std::vector<ImVec2> line;
  line.reserve(correction.points.size());
  for (const Point point : correction.points) line.push_back(transform.convert_to_window(map.map_point(point)));
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  if (correction.uses_brush() && is_draft) {
    const float radius = float(correction.radius) * transform.get_scale();
    for (size_t i = 0; i < line.size(); ++i) {
      canvas.AddCircleFilled(line[i], radius, colour);
      if (i > 0) canvas.AddLine(line[i - 1], line[i], colour, 2 * radius);
    }
    return;
  }
  if (line.size() > 1) return draw_line(ui, line, colour);
  canvas.AddCircleFilled(line.front(), ui.scale_px(4), palette::canvas);
  canvas.AddCircleFilled(line.front(), ui.scale_px(2.5F), colour);
}

}  // namespace

void CorrectionTool::draw_options(Ui& ui, const EditorContext& editor, const Rect& area) {
  if (editor.state.tool != Tool::correct) return;
  // In the order of CorrectionKind.
  const std::array<Segment, 5> actions{
      {{"Delete", "Click an object, or draw across several, to remove them"},
       {"Merge", "Draw from one object to another to make them one"},
       {"Cut", "Draw right across an object to divide it"},
       {"Paint", "Start inside an object to extend it, or on the background to add one"},
       {"Erase", "Remove the pixels under the brush"}}};
  const bool has_brush = Correction{kind_}.uses_brush();
  Rect bar = Rect(area).cut_top_strip(ui.scale_px(80));
  bar =
      bar.make_centred_rect(std::min(ui.scale_px(440), area.get_width() - ui.scale_px(metrics::gap)), ui.scale_px(60));
  const Panel panel("correct", bar, palette::none, Panel::Level::floating);
  fill_rounded_rect(ui, bar, palette::panel);
  Rect row = bar.make_inset(ui.scale_px(5), ui.scale_px(5));
  draw_text(ui, row.cut_bottom_strip(ui.scale_px(20)), actions.at(size_t(kind_)).help,
            {palette::muted, Font::small, Align::centre});
  row.cut_bottom_strip(ui.scale_px(2));
  const Rect segments = row.cut_left_strip(std::round(row.get_width() * 0.72F));
  if (const auto chosen = draw_segmented_control(ui, "correct", segments, actions, size_t(kind_)))
    kind_ = CorrectionKind(*chosen);
  if (!has_brush) {
    draw_text_if_it_fits(ui, row, "Ctrl+Z undoes", {palette::faint, Font::small, Align::centre});
  } else {
    const Slider slider{std::log(brush_radius_) / std::log(max_screen_brush_radius)};
    if (const auto position = draw_stepped_slider(ui, "correct.size", row.make_inset(ui.scale_px(10), 0), slider, 0.05))
      brush_radius_ = std::pow(max_screen_brush_radius, float(*position));
    add_tooltip(ui, "The brush's size");
  }
}

void CorrectionTool::handle_gesture(const Ui& ui, const EditorContext& editor, const ImageTransform& transform,
                                    const Gesture& gesture) {
  if (editor.state.tool != Tool::correct) return draft_.reset();
  Document& document = editor.document;
  if (gesture.pressed) {
    draft_ = {kind_,
              {gesture.position},
              ui.scale_px(brush_radius_) / transform.get_scale(),
              document.is_stack() ? std::optional(document.plane) : std::nullopt};
  }
  if (!draft_) return;
  const Point last = draft_->points.back();
  const double distance = std::hypot(gesture.position.x - last.x, gesture.position.y - last.y) * transform.get_scale();
  if (gesture.has_moved && ImGui::IsMousePosValid() && distance >= (gesture.held ? ui.scale_px(4) : 1))
    draft_->points.push_back(gesture.position);
  if (gesture.held) return;

  const Correction correction = *std::exchange(draft_, std::nullopt);
  editor.notices.clear_input_error();
  if (!has_mask_step(document.get_steps().get_enabled_steps())) {
    editor.notices.set_input_error("There are no objects to correct. Add a threshold first.");
  } else if (correction.points.size() < correction.get_min_point_count()) {
    editor.notices.set_input_error(kind_ == CorrectionKind::cut
                                       ? "To cut an object, draw a line right across it."
                                       : "To merge objects, draw a line from one to the other.");
  } else {
    add_correction(document.get_steps(), correction, editor.get_preview()->final_result.get_warp());
    document.inspected_step_id.reset();
  }
}

void CorrectionTool::draw_marks(const Ui& ui, const EditorContext& editor, const ImageTransform& transform) const {
  if (editor.state.tool != Tool::correct) return;
  const AffineMap from_file = editor.get_preview()->final_result.get_warp().to_source.compute_inverse();
  for (const Correction& correction : collect_corrections(editor.document.get_steps())) {
    if (correction.plane.value_or(editor.document.plane) == editor.document.plane)
      draw_correction(ui, transform, correction, from_file, false);
  }
  if (draft_) draw_correction(ui, transform, *draft_, {}, true);
  if (Correction{kind_}.uses_brush() && editor.state.hovered_pixel) draw_brush_cursor(ui, brush_radius_);
}

}  // namespace limen::gui
