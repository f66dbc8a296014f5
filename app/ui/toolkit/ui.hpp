#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/ui/toolkit/fonts.hpp"
#include "app/ui/toolkit/rect.hpp"
#include "app/ui/toolkit/theme.hpp"

namespace limen::gui {

/// A GLFW key and its modifiers. Letters and digits are those printed on the user's keyboard.
struct KeyPress {
  int key = 0;
  int modifiers = 0;

  bool operator==(const KeyPress&) const = default;
};

/// A control that the Tab key can reach.
struct FocusTarget {
  /// `primary_text` is where the first Tab goes.
  enum class Kind { button, slider, text, primary_text };

  ImGuiID id;
  Kind kind;
  /// Of the top-level window that holds it.
  ImGuiID window_id;
};

/// The keyboard focus; see focus.hpp.
struct FocusState {
  ImGuiID id = 0;
  /// Whether the keyboard, and not the mouse, moved it there.
  bool is_outlined = false;
  bool has_just_moved = false;
  bool is_on_slider = false;
  /// In drawing order. Until the first control of a frame is drawn, those of the previous frame.
  std::vector<FocusTarget> targets;
  /// The key of the focused control in Ui::widget_rects.
  std::string widget_id;
};

/// State shared by all widgets.
struct Ui {
  Fonts fonts;
  float scale = 1;

  /// Whether these keys were pressed since the last frame.
  bool escape_pressed = false;
  bool enter_pressed = false;
  /// The key of this frame; its `key` is 0 if there is none.
  KeyPress key_press;
  FocusState focus;
  /// Seconds until another frame is needed even without input.
  std::optional<double> redraw_delay;
  /// The rectangle of each widget drawn in this frame, by id.
  std::map<std::string, Rect, std::less<>> widget_rects;

  /// The tooltip of this frame, and the labels that were too long for their controls.
  std::string tooltip_text;
  std::vector<std::string> elided_texts;

  // Only one widget is hovered or dragged at a time, so they share this state.
  struct HoverState {
    ImVec2 corner;
    int frame = 0;
    double start_time = 0;
    bool shown = false;
  } hover;
  float grab_offset = 0;
  size_t active_knob_index = 0;
  /// The part of a wheel notch that has not been used yet.
  float wheel_remainder = 0;
  /// The text box whose value was stepped while it was being edited.
  ImGuiID stale_text_id = 0;

  /// The text of each box being edited; one box may gain keyboard focus before another reports its deactivation.
  std::map<ImGuiID, std::string> edit_buffers;

  /// Converts `length` at 96 DPI to window coordinates, rounded to an integer.
  float scale_px(float length) const { return std::round(length * scale); }
  void schedule_redraw(double seconds) { redraw_delay = std::min(seconds, redraw_delay.value_or(seconds)); }
};

}  // namespace limen::gui
