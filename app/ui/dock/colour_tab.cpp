#include "app/ui/dock/colour_tab.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <ranges>
#include <vector>

#include "app/export/opencv_code.hpp"
#include "app/ui/toolkit/menu.hpp"
#include "gpu/recipe/step_text.hpp"

namespace limen::gui {
namespace {

/// The plot starts at violet, the rarest hue, so that the red range is contiguous.
constexpr int leftmost_hue = 135;

/// The result is not wrapped, so it may exceed 179.
int convert_x_to_hue(const Rect& plot, float x) {
  return leftmost_hue + std::clamp(int((x - plot.left) / plot.get_width() * hue_count), 0, hue_count - 1);
}

int convert_y_to_saturation(const Rect& plot, float y) {
  return std::clamp(int((plot.bottom - y) / plot.get_height() * 256), 0, 255);
}

float convert_hue_to_x(const Rect& plot, int hue) {
  return plot.left + std::round(float(wrap_hue(hue - leftmost_hue)) / hue_count * plot.get_width());
}

struct HueSaturationRange {
  struct Bounds {
    int low;
    int high;
  };

  Bounds hue;
  Bounds saturation;
};

/// The step's cyclic pair of bounds, and the pair after it; empty if it does not select by hue.
std::vector<BoundPair> find_hue_saturation_bounds(const Step& step) {
  std::vector<BoundPair> pairs = get_bound_pairs(step);
  pairs.erase(pairs.begin(),
              std::ranges::find_if(pairs, [](const BoundPair& pair) { return pair.low.param.is_cyclic; }));
  pairs.resize(pairs.size() < 2 ? 0 : 2);
  return pairs;
}

HueSaturationRange get_hue_saturation_range(const Step& step) {
  const std::vector<BoundPair> pairs = find_hue_saturation_bounds(step);
  return {{int(*pairs[0].low.value), int(*pairs[0].high.value)}, {int(*pairs[1].low.value), int(*pairs[1].high.value)}};
}

Step set_hue_saturation_range(Step step, const HueSaturationRange& range) {
  for (const auto& [pair, bounds] :
       std::views::zip(find_hue_saturation_bounds(step), std::array{range.hue, range.saturation})) {
    set_parameter_value(step, pair.low.param.key, bounds.low);
    set_parameter_value(step, pair.high.param.key, bounds.high);
  }
  return step;
}

/// The rectangle may extend beyond the right edge of `plot`; that part wraps to the left.
Rect compute_range_rect(const Rect& plot, const Step& step) {
  const HueSaturationRange range = get_hue_saturation_range(step);
  const int hue_span = wrap_hue(range.hue.high - range.hue.low) + 1;
  const float left = hue_span == hue_count ? plot.left : convert_hue_to_x(plot, range.hue.low);
  const auto get_y = [&](int saturation) {
    return plot.bottom - std::round(float(saturation) / 256 * plot.get_height());
  };
  return {left, get_y(range.saturation.high + 1), left + std::round(float(hue_span) / hue_count * plot.get_width()),
          get_y(range.saturation.low)};
}

void draw_range(const Ui& ui, const Rect& plot, const Step& range) {
  const ClipScope clip(plot.make_inset(-ui.scale_px(2), -ui.scale_px(2)));
  const Rect box = compute_range_rect(plot, range);
  for (const float shift : {0.F, -plot.get_width()}) {
    if (box.right + shift <= plot.left) continue;
    const Rect shifted_box{box.left + shift, box.top, box.right + shift, box.bottom};
    fill_rect(shifted_box, palette::hover);
    draw_line(ui,
              std::array{shifted_box.get_min_corner(), ImVec2{shifted_box.right, shifted_box.top},
                         shifted_box.get_max_corner(), ImVec2{shifted_box.left, shifted_box.bottom}},
              palette::text, true);
  }
}

void draw_copy_code_button(Ui& ui, const EditorContext& editor, Rect& header) {
  const Button button_spec{.label = header.get_width() > ui.scale_px(200) ? "Copy as OpenCV code" : "Copy code",
                           .help = "A function that gives exactly this mask, later steps included",
                           .variant = Button::Variant::filled,
                           .opens_menu = true};
  const Rect box = header.cut_right_strip(measure_button_width(ui, button_spec));
  const std::array items{MenuItem{"Python"}, MenuItem{"C++"}};  // In the order of Language.
  const std::optional<size_t> chosen = draw_menu(ui, "opencv", box, draw_button(ui, "opencv", box, button_spec), items);
  if (!chosen) return;
  try {
    ImGui::SetClipboardText(generate_opencv_code(Language(*chosen), editor.document.get_steps().get_enabled_steps(),
                                                 editor.get_preview()->final_result)
                                .c_str());
    editor.notices.add_notice(Notice::Kind::success, std::format("Copied the {} code.", items[*chosen].label));
  } catch (const Error& error) {
    editor.notices.add_notice(Notice::Kind::error, error.what());
  }
}

}  // namespace

void ColourTab::draw_tab(Ui& ui, const EditorContext& editor, Rect header, Rect body,
                         std::chrono::microseconds timeout) {
  draw_copy_code_button(ui, editor, header);
  header.cut_right_strip(ui.scale_px(metrics::gap));
  const Button pick{.label = header.get_width() > ui.scale_px(150) ? "Pick from image" : "",
                    .icon = Icon::pipette,
                    .variant = Button::Variant::filled,
                    .is_checked = editor.state.tool == Tool::pipette};
  editor.commands.draw_command_button(ui, "tool.pipette", header.cut_right_strip(measure_button_width(ui, pick)), pick);

  body.cut_bottom_strip(ui.scale_px(24));
  Rect axis_labels = body.cut_left_strip(ui.scale_px(28));
  axis_labels.cut_right_strip(ui.scale_px(6));
  draw_text(ui, axis_labels.cut_top_strip(ui.scale_px(14)), "255", {palette::muted, Font::small, Align::right});
  draw_text(ui, axis_labels.cut_bottom_strip(ui.scale_px(14)), "0", {palette::muted, Font::small, Align::right});
  draw_text(ui, axis_labels, "Sat", {palette::muted, Font::small, Align::right});
  const QueryResult<ColourHistogram> counts = editor.queries.request_colour_histogram();
  draw_colour_histogram(body, counts.result);
  for (int hue = 0; hue < hue_count; hue += 30) {
    draw_tick(ui, body, convert_hue_to_x(body, hue), hue == 0 ? "Hue 0" : std::to_string(hue));
  }

  StepList& steps = editor.document.get_steps();
  const auto get_range = [&] -> const Step* {
    const StepEntry* threshold = steps.find_threshold_entry();
    return threshold && !find_hue_saturation_bounds(threshold->filter).empty() ? &threshold->filter : nullptr;
  };
  add_hit_area(ui, "colour.plot", body.make_inset(-ui.scale_px(4), -ui.scale_px(4)));
  add_tooltip(ui, "Bright spots are the image's colours. Drag a box around some; drag it or its edges to adjust.");
  if (!ImGui::IsItemActive() || ImGui::IsItemActivated()) drag_ = make_drag_state(ui, body, get_range());
  if ((ImGui::IsItemHovered() || ImGui::IsItemActive()) && drag_.target != DragState::Target::new_box) {
    ImGui::SetMouseCursor(drag_.target == DragState::Target::box ? ImGuiMouseCursor_Hand
                          : drag_.hue_edge != 0                  ? ImGuiMouseCursor_ResizeEW
                                                                 : ImGuiMouseCursor_ResizeNS);
  }
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, ui.scale_px(2)))
    steps.set_step(compute_dragged_range(body));
  if (get_range()) {
    draw_range(ui, body, *get_range());
    ui.widget_rects["colour.range"] = compute_range_rect(body, *get_range());
  }
  editor.previews.update_preview(timeout);
}

ColourTab::DragState ColourTab::make_drag_state(const Ui& ui, const Rect& plot, const Step* step) {
  DragState drag{.step = step ? *step : make_step("hsv"), .start = ImGui::GetIO().MousePos};
  if (!step) return drag;
  const Rect box = compute_range_rect(plot, *step);
  const float tolerance = ui.scale_px(5);
  const auto [pointer_x, y] = drag.start;
  const float x = pointer_x < box.left - tolerance ? pointer_x + plot.get_width() : pointer_x;
  if (x < box.left - tolerance || x > box.right + tolerance || y < box.top - tolerance || y > box.bottom + tolerance)
    return drag;
  drag.hue_edge = x > box.right - tolerance ? 1 : x < box.left + tolerance ? -1 : 0;
  drag.saturation_edge = y > box.bottom - tolerance ? -1 : y < box.top + tolerance ? 1 : 0;
  if (drag.hue_edge != 0 || drag.saturation_edge != 0) {
    drag.target = DragState::Target::edges;
  } else if (box.get_width() < plot.get_width()) {
    // A box that spans all hues is not movable, since no area would be left to start a new box in.
    drag.target = DragState::Target::box;
  }
  return drag;
}

Step ColourTab::compute_dragged_range(const Rect& plot) const {
  const ImVec2 pointer = ImGui::GetIO().MousePos;
  const std::array hues{convert_x_to_hue(plot, drag_.start.x), convert_x_to_hue(plot, pointer.x)};
  const std::array saturations{convert_y_to_saturation(plot, drag_.start.y), convert_y_to_saturation(plot, pointer.y)};
  HueSaturationRange range = get_hue_saturation_range(drag_.step);
  auto& [min_saturation, max_saturation] = range.saturation;
  int width = wrap_hue(range.hue.high - range.hue.low);
  int first = width == hue_count - 1 ? leftmost_hue : range.hue.low;
  const int hue_delta = hues[1] - hues[0];

  if (drag_.target == DragState::Target::new_box) {
    first = std::ranges::min(hues);
    width = std::abs(hue_delta);
    range.saturation = {std::ranges::min(saturations), std::ranges::max(saturations)};
  } else if (drag_.target == DragState::Target::box) {
    const int saturation_delta = std::clamp(saturations[1] - saturations[0], -min_saturation, 255 - max_saturation);
    first += hue_delta;
    range.saturation = {min_saturation + saturation_delta, max_saturation + saturation_delta};
  } else {
    const int new_width = std::clamp(width + drag_.hue_edge * hue_delta, 0, hue_count - 1);
    if (drag_.hue_edge < 0) first -= new_width - width;
    width = new_width;
    if (drag_.saturation_edge < 0) min_saturation = std::min(saturations[1], max_saturation);
    if (drag_.saturation_edge > 0) max_saturation = std::max(saturations[1], min_saturation);
  }
  if (width == hue_count - 1) first = 0;
  range.hue = {wrap_hue(first), wrap_hue(first + width)};
  return set_hue_saturation_range(drag_.step, range);
}

void ColourTab::draw_colour_histogram(const Rect& plot, const ColourHistogram* counts) {
  constexpr Size size{hue_count, ColourHistogram::row_count};
  std::vector<ImU32> texels(size.get_area());
  for (int column = 0; column < size.width; ++column) {
    const int hue = wrap_hue(leftmost_hue + column);
    for (int row = 0; row < size.height; ++row) {
      const uint32_t count = counts ? counts->counts[hue][row] : 0;
      const float brightness =
          count == 0 ? 0.2F : 0.4F + 0.6F * float(std::log1p(count) / std::log1p(counts->max_count));
      texels[size_t(size.height - 1 - row) * size.width + column] =
          ImColor::HSV(float(hue) / hue_count, (float(row) + 0.5F) / size.height, brightness);
    }
  }
  if (!texture_) texture_.emplace(size, rgba_texels);
  texture_->upload_texels(texels.data(), size, size.width);
  draw_texture(plot, texture_->get_id());
}

}  // namespace limen::gui
