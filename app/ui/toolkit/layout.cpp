#include "app/ui/toolkit/layout.hpp"

namespace limen::gui {

Panel::Panel(const char* id, const Rect& area, ImU32 background, Level level) {
  ImGui::SetNextWindowPos(area.get_min_corner());
  ImGui::SetNextWindowSize({std::max(area.get_width(), 1.F), std::max(area.get_height(), 1.F)});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, background);
  ImGui::Begin(id, nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoFocusOnAppearing |
                   (level == Level::base ? ImGuiWindowFlags_NoBringToFrontOnFocus : 0) |
                   (level == Level::click_through ? ImGuiWindowFlags_NoInputs : 0));
  ImGui::PopStyleColor();
}

Column::Column(Ui& ui, float side_padding, float end_padding) : ui_(&ui), end_padding_(end_padding) {
  ImGui::SetCursorPos({0, 0});
  remaining_ = Rect::make_from_corner(ImGui::GetCursorScreenPos(), ImGui::GetContentRegionAvail())
                   .make_inset(side_padding, end_padding);
}

Column::~Column() {
  ImGui::SetCursorScreenPos(remaining_.get_min_corner());
  ImGui::Dummy({1, end_padding_});
}

void Column::draw_paragraph(std::string_view text, const TextStyle& style) {
  draw_wrapped_text(*ui_, remaining_.cut_top_strip(measure_text(*ui_, text, style.font, remaining_.get_width()).y),
                    text, style);
}

Card::Card(Ui& ui, Column& column, ImU32 border)
    : ui_(&ui), column_(&column), box_(column.get_remaining_rect()), border_(border) {
  // The background must be drawn first, but its height is known only in the destructor, so it uses a separate draw
  // channel.
  ImGui::GetWindowDrawList()->ChannelsSplit(2);
  ImGui::GetWindowDrawList()->ChannelsSetCurrent(1);
  column.add_indent(metrics::padding);
}

Card::~Card() {
  column_->add_indent(-metrics::padding);
  box_.bottom = column_->get_remaining_rect().top;
  ImGui::GetWindowDrawList()->ChannelsSetCurrent(0);
  fill_rounded_rect(*ui_, box_, palette::card);
  stroke_rounded_rect(*ui_, box_, border_);
  ImGui::GetWindowDrawList()->ChannelsMerge();
}

Popup::Popup(Ui& ui, const char* id, const Rect& anchor, ImVec2 size) : open_(ImGui::IsPopupOpen(id)) {
  if (!open_) return;
  const float gap = ui.scale_px(4);
  const Rect screen = get_screen_rect().make_inset(2 * gap, 2 * gap);
  const float space_below = screen.bottom - anchor.bottom - gap;
  const float space_above = anchor.top - gap - screen.top;
  const bool below = size.y <= space_below || space_below >= space_above;
  // A pop-up at the pointer has no control to keep visible.
  const bool is_at_point = anchor.get_height() == 0;
  size.y = std::min(size.y, is_at_point ? screen.get_height() : below ? space_below : space_above);
  const float top =
      below || is_at_point ? std::min(anchor.bottom + gap, screen.bottom - size.y) : anchor.top - gap - size.y;
  ImGui::SetNextWindowPos({std::min(anchor.left, screen.right - size.x), top});
  ImGui::SetNextWindowSize(size);
  open_ = ImGui::BeginPopup(id, ImGuiWindowFlags_NoMove);
  if (open_ && ui.escape_pressed) ImGui::CloseCurrentPopup();
}

Popup::~Popup() {
  if (open_) ImGui::EndPopup();
}

ScrollArea::ScrollArea(const char* id, const Rect& area) {
  ImGui::SetCursorScreenPos(area.get_min_corner());
  ImGui::BeginChild(id, area.get_size());
}

void scroll_into_view(const Rect& box) {
  const Rect window = get_window_rect();
  ImGui::SetScrollY(ImGui::GetScrollY() + std::min(std::max(0.F, box.bottom - window.bottom), box.top - window.top));
}

Rect get_window_rect() { return Rect::make_from_corner(ImGui::GetWindowPos(), ImGui::GetWindowSize()); }

Rect get_screen_rect() { return Rect::make_from_corner({0, 0}, ImGui::GetIO().DisplaySize); }

}  // namespace limen::gui
