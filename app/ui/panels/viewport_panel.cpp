#include "app/ui/panels/viewport_panel.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "app/ui/image/annotations.hpp"
#include "app/ui/image/table_overlays.hpp"
#include "app/ui/toolkit/widgets.hpp"

namespace limen::gui {
namespace {

float compute_divider_x(const Rect& area, float fraction) {
  return area.left + std::round(fraction * area.get_width());
}

}  // namespace

void draw_placeholder(Ui& ui, const PreviewController& previews, const Rect& area) {
  const Panel panel("viewport", area, palette::none);
  const Preview* failed_preview = previews.is_preview_pending() ? nullptr : previews.get_preview();
  if (!failed_preview) return draw_text(ui, area, "Reading…", {palette::faint, Font::body, Align::centre});
  const float wrap_width = std::min(ui.scale_px(460), area.get_width() - ui.scale_px(48));
  const ImVec2 size = measure_text(ui, failed_preview->error, Font::body, wrap_width);
  Rect box = area.make_centred_rect(wrap_width, size.y + ui.scale_px(96));
  draw_icon(ui, box.cut_top_strip(ui.scale_px(60)), Icon::error, palette::error, Font::large_icon);
  draw_text(ui, box.cut_top_strip(ui.scale_px(32)), "This image cannot be shown",
            {palette::text, Font::strong, Align::centre});
  draw_wrapped_text(
      ui, Rect::make_from_corner(box.make_centred_rect(size.x, box.get_height()).get_min_corner(), box.get_size()),
      failed_preview->error, label_style);
}

void ViewportPanel::draw_panel(Ui& ui, const EditorContext& editor, ImageRenderer& renderer,
                               ImageRenderer& original_renderer, const Rect& area) {
  // The renderer draws beneath Dear ImGui, so this panel is transparent.
  const Panel panel("viewport", area, palette::none);
  const Preview& preview = *editor.get_preview();
  const Preferences& preferences = editor.preferences;
  const ImageTransform transform{area, editor.document.camera, preview.final_result.gray.get_size()};
  transform.camera.set_sizes(transform.image_size, compute_sample_size(area));
  corrections_.draw_options(ui, editor, area);
  handle_input(ui, editor, transform);

  std::vector<NamedColour> legend;
  Scene scene = make_view_scene(ui, editor, area, legend);
  add_class_panes(scene, editor, legend);
  if (preferences.shows_pixel_grid) draw_pixel_grid(ui, transform, scene.display_image);
  renderer.set_scene(std::move(scene));
  if (editor.state.split_fraction) {
    Scene original = make_original_scene(ui, editor, transform.camera.get_viewport());
    original.panes = {make_pane(area)};
    original.clip_width =
        int((compute_divider_x(area, *editor.state.split_fraction) - area.left) * get_screen_density());
    original_renderer.set_scene(std::move(original));
  }

  if (preferences.shows_object_numbers && preview.get_displayed_result().mask)
    numbers_.draw_numbers(ui, transform, preview.get_displayed_result());
  regions_.draw_regions(ui, editor, transform);
  draw_region_labels(ui, editor, transform);
  corrections_.draw_marks(ui, editor, transform);
  brush_.draw_strokes(ui, editor, transform);
  LineTool::draw_line_segment(ui, editor, transform);
  if (editor.state.split_fraction) draw_divider(ui, area, compute_divider_x(area, *editor.state.split_fraction));
  if (preferences.scale_bar) draw_scale_bar(ui, transform, preview.final_result.pixel_size);
  draw_legend(ui, area, legend);
}

void ViewportPanel::handle_input(Ui& ui, const EditorContext& editor, const ImageTransform& transform) {
  const ImVec2 pointer = ImGui::GetIO().MousePos;
  const double density = get_screen_density();
  const Point anchor{(pointer.x - transform.area.left) * density, (pointer.y - transform.area.top) * density};
  Gesture gesture = handle_navigation(ui, "viewport", transform.area, transform.camera, anchor, density);
  gesture.position = transform.convert_to_image(pointer);
  if (gesture.is_hovered) {
    const PixelPosition pixel{int(std::floor(gesture.position.x)), int(std::floor(gesture.position.y))};
    if (transform.image_size.contains_point(pixel.x, pixel.y)) {
      editor.state.hovered_pixel = pixel;
      editor.state.hovered_provenance = editor.get_preview()->find_pixel_provenance(pixel.x, pixel.y);
    }
  }

  menu_.draw_image_menu(ui, editor, gesture.opens_menu);
  if (drag_divider(ui, editor, transform.area, gesture) || regions_.handle_gesture(ui, editor, transform, gesture))
    return;
  line_.handle_gesture(ui, editor, transform, gesture);
  corrections_.handle_gesture(ui, editor, transform, gesture);
  brush_.handle_gesture(ui, editor, transform, gesture);
  if (editor.state.tool == Tool::pipette) return pick_colour(editor, gesture);
  if (editor.state.tool != Tool::pan) return;
  if (gesture.held && !gesture.pressed) pan_with_pointer(transform.camera, density);
  if (gesture.released && !gesture.has_moved) select_object(editor);
  if (gesture.double_clicked) transform.camera.fit_image();
}

bool ViewportPanel::drag_divider(const Ui& ui, const EditorContext& editor, const Rect& area, const Gesture& gesture) {
  if (!editor.state.split_fraction) return false;
  const float x = ImGui::GetIO().MousePos.x;
  const bool is_near =
      gesture.is_hovered && std::abs(x - compute_divider_x(area, *editor.state.split_fraction)) <= ui.scale_px(6);
  const bool was_dragging =
      std::exchange(is_dragging_divider_, gesture.pressed ? is_near : is_dragging_divider_ && gesture.held);
  if (is_near || is_dragging_divider_) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (is_dragging_divider_) editor.state.split_fraction = std::clamp((x - area.left) / area.get_width(), 0.02F, 0.98F);
  return was_dragging || is_dragging_divider_;
}

}  // namespace limen::gui
