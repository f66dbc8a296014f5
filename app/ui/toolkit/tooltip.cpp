#include "app/ui/toolkit/tooltip.hpp"

#include <imgui_internal.h>

#include "app/ui/toolkit/layout.hpp"
#include "gpu/core/formatting.hpp"

namespace limen::gui {
namespace {

constexpr double tooltip_delay = 0.5;

/// Beside a narrow panel or menu, so that the neighbouring controls stay visible too; otherwise below or above.
ImVec2 choose_tooltip_corner(const Ui& ui, const Rect& control, ImVec2 size) {
  const float gap = ui.scale_px(6);
  const Rect screen = get_screen_rect().make_inset(gap, gap);
  const ImGuiWindow& root = *ImGui::GetCurrentWindow()->RootWindow;
  const Rect window = Rect::make_from_corner(root.Pos, root.Size);
  if (window.get_width() < 0.45F * screen.get_width() && window.get_height() > 2 * control.get_height()) {
    const float top = std::max(std::min(control.top, screen.bottom - size.y), screen.top);
    if (window.right + gap + size.x <= screen.right) return {window.right + gap, top};
    if (window.left - gap - size.x >= screen.left) return {window.left - gap - size.x, top};
  }
  const bool fits_below = control.bottom + gap + size.y <= screen.bottom;
  return {std::max(std::min(control.left, screen.right - size.x), screen.left),
          fits_below ? control.bottom + gap : control.top - gap - size.y};
}

void draw_tooltip(Ui& ui, const Rect& control, std::string_view text) {
  const size_t sentence_end = text.find(". ");
  const size_t lead_length =
      std::min({text.find('\n'), sentence_end == std::string_view::npos ? text.size() : sentence_end + 1});
  const std::string_view lead = text.substr(0, lead_length);
  const std::string_view details = trim_whitespace(text.substr(lead_length));
  const float wrap_width = ui.scale_px(320);
  const ImVec2 lead_size = measure_text(ui, lead, Font::body, wrap_width);
  const ImVec2 details_size = measure_text(ui, details, Font::small, wrap_width);
  const float details_top = lead_size.y + (details.empty() ? 0 : ui.scale_px(6));
  const ImVec2 padding{ui.scale_px(10), ui.scale_px(8)};
  const ImVec2 size{std::max(lead_size.x, details_size.x) + 2 * padding.x,
                    details_top + details_size.y + 2 * padding.y};

  ImGui::SetNextWindowPos(choose_tooltip_corner(ui, control, size));
  ImGui::SetNextWindowSize(size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, ui.scale_px(metrics::rounding));
  ImGui::BeginTooltip();
  ui.widget_rects["tooltip"] = get_window_rect();
  ui.tooltip_text = lead;
  Rect content =
      Rect::make_from_corner(get_window_rect().make_inset(padding.x, padding.y).get_min_corner(), {wrap_width, size.y});
  draw_wrapped_text(ui, content.cut_top_strip(details_top), lead);
  draw_wrapped_text(ui, content, details, caption_style);
  ImGui::EndTooltip();
  ImGui::PopStyleVar();
}

void show_tooltip(Ui& ui, const Rect& control, std::string_view text) {
  if (text.empty()) return;
  const int frame = ImGui::GetFrameCount();
  const bool same_item =
      ui.hover.frame + 1 >= frame && ui.hover.corner.x == control.left && ui.hover.corner.y == control.top;
  if (!same_item || ImGui::IsAnyItemActive() || ImGui::GetIO().MouseWheel != 0 || ui.key_press.key != 0)
    ui.hover = {.corner = control.get_min_corner(), .start_time = ImGui::GetTime()};
  ui.hover.frame = frame;
  const double remaining_delay = ui.hover.start_time + tooltip_delay - ImGui::GetTime();
  if (remaining_delay > 0) {
    if (!ImGui::IsAnyItemActive()) ui.schedule_redraw(remaining_delay);
    return;
  }
  // A new tooltip stays hidden for one frame.
  if (!std::exchange(ui.hover.shown, true)) ui.schedule_redraw(0);
  draw_tooltip(ui, control, text);
}

}  // namespace

void add_tooltip(Ui& ui, std::string_view text) {
  // The user is working with a focused slider or text box, and needs to see the image.
  if (ImGui::IsItemHovered() && (ui.focus.id != ImGui::GetItemID() || ui.focus.is_outlined))
    show_tooltip(ui, Rect::make_from_corner(ImGui::GetItemRectMin(), ImGui::GetItemRectSize()), text);
}

void add_tooltip(Ui& ui, const Rect& box, std::string_view text) {
  if (ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(box.get_min_corner(), box.get_max_corner()))
    show_tooltip(ui, box, text);
}

}  // namespace limen::gui
