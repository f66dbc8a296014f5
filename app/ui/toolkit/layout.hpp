#pragma once

#include <string_view>

#include "app/ui/toolkit/paint.hpp"

namespace limen::gui {

/// RAII scope that directs widgets to a fixed area of the window, which scrolls on overflow.
class Panel {
 public:
  enum class Level { base, floating, click_through };

  Panel(const char* id, const Rect& area, ImU32 background = palette::panel, Level level = Level::base);
  Panel(const Panel&) = delete;
  Panel& operator=(const Panel&) = delete;
  ~Panel() { ImGui::End(); }
};

/// Allocates rows from the top of the current window, and extends its scroll range to cover them.
class Column {
 public:
  /// The paddings are in window coordinates.
  Column(Ui& ui, float side_padding, float end_padding);
  Column(const Column&) = delete;
  Column& operator=(const Column&) = delete;
  ~Column();

  /// `height` is at 96 DPI.
  Rect allocate_row(float height) { return remaining_.cut_top_strip(ui_->scale_px(height)); }
  void add_spacing(float height) { allocate_row(height); }
  void draw_paragraph(std::string_view text, const TextStyle& style);
  /// Insets the following rows on both sides; a negative `amount` undoes that.
  void add_indent(float amount) { remaining_ = remaining_.make_inset(ui_->scale_px(amount), 0); }
  /// The area not yet allocated; its bottom coordinate is meaningless.
  const Rect& get_remaining_rect() const { return remaining_; }

  /// Allocates `count` rows of equal `height`, and calls `draw_row(index, rect)` for the visible ones.
  void draw_visible_rows(size_t count, float height, auto&& draw_row) {
    const float row_height = ui_->scale_px(height);
    const Rect list_rect = remaining_.cut_top_strip(row_height * float(count));
    const float view_top = ImGui::GetWindowPos().y - list_rect.top;
    const auto end = size_t(std::max(0.F, (view_top + ImGui::GetWindowHeight()) / row_height + 1));
    for (auto i = size_t(std::max(0.F, view_top / row_height)); i < std::min(end, count); ++i) {
      draw_row(i, Rect::make_from_corner({list_rect.left, list_rect.top + row_height * float(i)},
                                         {list_rect.get_width(), row_height}));
    }
  }

 private:
  Ui* ui_;
  Rect remaining_;
  float end_padding_;
};

/// RAII scope that draws a rounded background behind the rows allocated during its lifetime.
class Card {
 public:
  Card(Ui& ui, Column& column, ImU32 border = palette::none);
  Card(const Card&) = delete;
  Card& operator=(const Card&) = delete;
  ~Card();

 private:
  Ui* ui_;
  Column* column_;
  Rect box_;
  ImU32 border_;
};

/// RAII scope that clips drawing to `box`.
struct ClipScope {
  explicit ClipScope(const Rect& box) {
    ImGui::GetWindowDrawList()->PushClipRect(box.get_min_corner(), box.get_max_corner(), true);
  }
  ClipScope(const ClipScope&) = delete;
  ClipScope& operator=(const ClipScope&) = delete;
  ~ClipScope() { ImGui::GetWindowDrawList()->PopClipRect(); }
};

/// RAII scope that makes the ids of repeated widgets unique.
struct IdScope {
  explicit IdScope(size_t id) { ImGui::PushID(int(id)); }
  IdScope(const IdScope&) = delete;
  IdScope& operator=(const IdScope&) = delete;
  ~IdScope() { ImGui::PopID(); }
};

/// A pop-up below `anchor`, or above it if there is more space. It is open from ImGui::OpenPopup(id) until Escape, a
/// click outside or ImGui::CloseCurrentPopup().
class Popup {
 public:
  Popup(Ui& ui, const char* id, const Rect& anchor, ImVec2 size);
  Popup(const Popup&) = delete;
  Popup& operator=(const Popup&) = delete;
  ~Popup();

  explicit operator bool() const { return open_; }

 private:
  bool open_;
};

/// RAII scope that directs widgets to a scrolling child of the current window.
struct ScrollArea {
  ScrollArea(const char* id, const Rect& area);
  ScrollArea(const ScrollArea&) = delete;
  ScrollArea& operator=(const ScrollArea&) = delete;
  ~ScrollArea() { ImGui::EndChild(); }
};

/// Scrolls the current window just enough to show `box`, or its top if it is too tall.
void scroll_into_view(const Rect& box);

Rect get_window_rect();
Rect get_screen_rect();

}  // namespace limen::gui
