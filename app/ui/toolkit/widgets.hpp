#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "app/ui/toolkit/focus.hpp"
#include "app/ui/toolkit/layout.hpp"
#include "app/ui/toolkit/tooltip.hpp"

// Controls that fill the given rectangle. An `id` is a program constant, never user text; it is also the widget's key
// in Ui::widget_rects.
namespace limen::gui {

/// Adds an invisible button, which the caller draws and which becomes Dear ImGui's last item. Returns whether it was
/// clicked.
bool add_hit_area(Ui& ui, const std::string& id, const Rect& box, ImGuiButtonFlags flags = 0);
/// add_hit_area() for a control that Tab reaches and the keyboard presses.
bool add_button_area(Ui& ui, const std::string& id, const Rect& box);

struct Button {
  enum class Variant { flat, filled, primary };

  std::string_view label = {};
  Icon icon = Icon::none;
  std::string_view help = {};
  Variant variant = Variant::flat;
  bool enabled = true;
  /// The state of a toggle button.
  bool is_checked = false;
  bool opens_menu = false;
};

float measure_button_width(Ui& ui, const Button& button);
bool draw_button(Ui& ui, const std::string& id, const Rect& box, const Button& button);

struct Segment {
  std::string_view label;
  std::string help;
  /// Whether the selected segment, an automatic choice, came to this one.
  bool is_resolved = false;
};

/// Draws a row of mutually exclusive options. Returns the index of the one clicked.
std::optional<size_t> draw_segmented_control(Ui& ui, const std::string& id, const Rect& box,
                                             std::span<const Segment> segments, size_t selected);

/// Returns the x coordinate that the last item's knob is dragged to. A press on `knob` does not move it, a press
/// elsewhere moves it to the pointer, and Shift reduces the drag speed.
std::optional<float> drag_knob(Ui& ui, std::optional<float> knob);

struct KnobDrag {
  /// The knob being dragged, or else the one nearest the pointer.
  size_t nearest_index = 0;
  bool is_highlighted = false;
  /// The knob's new position, if it was dragged.
  std::optional<float> x = {};
};

/// Makes all of `plot` one control. A press selects the nearest knob, so that thin or overlapping knobs can still be
/// dragged.
KnobDrag drag_nearest_knob(Ui& ui, const std::string& id, const Rect& plot, std::span<const float> knobs);

/// Scrolls along the longer side of `track`, for a view of length `visible` at `offset` in content of length `total`.
/// Clamps `offset` to the valid range.
void draw_scroll_bar(Ui& ui, const std::string& id, const Rect& track, double& offset, double visible, double total);

struct Slider {
  /// All positions are in [0, 1]. If this is empty, a hollow knob is drawn at `origin`.
  std::optional<double> position;
  /// Where the track's fill starts.
  double origin = 0;
  /// A reference position, which is marked on the track.
  std::optional<double> mark = {};
  ImU32 colour = palette::accent;
};

/// Returns the new position while dragging. Call take_step_count() next for the keys and the wheel.
std::optional<double> draw_slider(Ui& ui, const std::string& id, const Rect& box, Slider slider);
/// A slider over [0, 1] that the keys and the wheel move by `step`. Returns the new position if it changed.
std::optional<double> draw_stepped_slider(Ui& ui, const std::string& id, const Rect& box, const Slider& slider,
                                          double step);

/// Edits `text` in place. Returns whether Enter was pressed.
bool draw_text_box(Ui& ui, const std::string& id, const Rect& box, std::string& text, const char* hint = "");
/// Edits a copy of `value`. Returns the changed text when the user presses Enter or the box loses focus.
std::optional<std::string> draw_value_box(Ui& ui, const std::string& id, const Rect& box, std::string value,
                                          FocusTarget::Kind focus_kind = FocusTarget::Kind::text);

/// A check box and its label, as one row. Returns whether it was clicked.
bool draw_check_row(Ui& ui, const std::string& id, Rect row, std::string_view label, bool is_checked);

/// The background of a row in a list or menu. Returns whether it was clicked.
bool draw_list_row(Ui& ui, const std::string& id, const Rect& box, bool selected);

}  // namespace limen::gui
