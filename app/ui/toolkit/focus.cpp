#include "app/ui/toolkit/focus.hpp"

#include <GLFW/glfw3.h>
#include <imgui_internal.h>

#include <algorithm>
#include <functional>

#include "app/ui/toolkit/layout.hpp"

namespace limen::gui {
namespace {

using Kind = FocusTarget::Kind;

bool is_press_key(const Ui& ui) { return ui.enter_pressed || ui.key_press.key == GLFW_KEY_SPACE; }

int get_key_direction(const Ui& ui, int negative_key, int positive_key) {
  return int(ui.key_press.key == positive_key) - int(ui.key_press.key == negative_key);
}

int get_step_factor(bool is_shifted) { return is_shifted ? 10 : 1; }

const FocusTarget* find_focused_target(const FocusState& focus) {
  const auto target = std::ranges::find(focus.targets, focus.id, &FocusTarget::id);
  return target == focus.targets.end() ? nullptr : &*target;
}

/// Null if there is none.
const ImGuiWindow* find_top_popup() {
  const auto& popups = ImGui::GetCurrentContext()->OpenPopupStack;
  return popups.empty() ? nullptr : popups.back().Window;
}

void move_focus(FocusState& focus, int direction) {
  std::vector<FocusTarget> targets = focus.targets;
  if (const ImGuiWindow* popup = find_top_popup())
    std::erase_if(targets, [&](const FocusTarget& target) { return target.window_id != popup->ID; });
  if (targets.empty()) return;
  const auto current = std::ranges::find(targets, focus.id, &FocusTarget::id);
  const auto primary = std::ranges::find(targets, Kind::primary_text, &FocusTarget::kind);
  if (current != targets.end()) {
    focus.id = targets[(current - targets.begin() + direction + std::ssize(targets)) % std::ssize(targets)].id;
  } else {
    focus.id = (primary != targets.end() ? *primary : direction > 0 ? targets.front() : targets.back()).id;
  }
  focus.is_outlined = focus.has_just_moved = true;
  // A text box commits its text when it is deactivated.
  ImGui::ClearActiveID();
}

void reserve_wheel() {
#if IMGUI_VERSION_NUM >= 18900
  ImGui::SetItemKeyOwner(ImGuiKey_MouseWheelY);
#else
  ImGui::SetItemUsingMouseWheel();
#endif
}

}  // namespace

bool update_focus(Ui& ui) {
  FocusState& focus = ui.focus;
  focus.has_just_moved = false;
  focus.widget_id.clear();
  if (ui.escape_pressed || std::ranges::any_of(ImGui::GetIO().MouseClicked, std::identity())) focus.id = 0;
  int direction = ui.key_press.key != GLFW_KEY_TAB ? 0 : ui.key_press.modifiers & GLFW_MOD_SHIFT ? -1 : 1;
  if (find_top_popup() && !ImGui::GetIO().WantTextInput) direction += get_key_direction(ui, GLFW_KEY_UP, GLFW_KEY_DOWN);
  if (direction != 0 && !ImGui::IsAnyMouseDown()) move_focus(focus, direction);

  const FocusTarget* target = find_focused_target(focus);
  if (!target) focus.id = 0;
  focus.is_on_slider = target && target->kind == Kind::slider;
  const bool is_consumed = direction != 0 || (focus.is_on_slider && get_arrow_step_count(ui) != 0);
  focus.targets.clear();
  return is_consumed;
}

bool add_focus_target(Ui& ui, const std::string& id, Kind kind) {
  FocusState& focus = ui.focus;
  const ImGuiID item_id = ImGui::GetItemID();
  focus.targets.push_back({item_id, kind, ImGui::GetCurrentWindow()->RootWindow->ID});
  if (kind != Kind::button && ImGui::IsItemActivated() && focus.id != item_id) {
    focus.id = item_id;
    focus.is_outlined = false;
  }
  if (focus.id != item_id) return false;
  focus.widget_id = id;
  const Rect box = Rect::make_from_corner(ImGui::GetItemRectMin(), ImGui::GetItemRectSize());
  if (focus.has_just_moved) scroll_into_view(box);
  if (focus.is_outlined) {
    ImDrawList& canvas = *ImGui::GetForegroundDrawList();
    canvas.PushClipRect(get_window_rect().get_min_corner(), get_window_rect().get_max_corner());
    canvas.AddRect(box.get_min_corner(), box.get_max_corner(), palette::accent, ui.scale_px(metrics::rounding), 0,
                   ui.scale_px(2));
    canvas.PopClipRect();
  }
  return true;
}

bool add_button_focus(Ui& ui, const std::string& id) {
  if (!add_focus_target(ui, id, Kind::button) || !is_press_key(ui)) return false;
  // The press may open a pop-up, which must not take the same key.
  ui.enter_pressed = false;
  ui.key_press = {};
  return true;
}

int get_arrow_step_count(const Ui& ui) {
  return get_key_direction(ui, GLFW_KEY_LEFT, GLFW_KEY_RIGHT) *
         get_step_factor(ui.key_press.modifiers & GLFW_MOD_SHIFT);
}

int take_step_count(Ui& ui, bool always_takes_wheel) {
  const bool is_focused = ui.focus.id == ImGui::GetItemID();
  int count = 0;
  if (is_focused && ui.focus.is_on_slider) {
    count = get_arrow_step_count(ui);
  } else if (is_focused && ImGui::IsItemActive()) {
    count =
        get_key_direction(ui, GLFW_KEY_DOWN, GLFW_KEY_UP) * get_step_factor(ui.key_press.modifiers & GLFW_MOD_SHIFT);
  }
  // A list that is being scrolled moves its controls under the pointer, and must not change them.
  if ((is_focused || always_takes_wheel) && ImGui::IsItemHovered() && !ImGui::GetCurrentContext()->WheelingWindow) {
    reserve_wheel();
    ui.wheel_remainder += ImGui::GetIO().MouseWheel;
    count += int(ui.wheel_remainder) * get_step_factor(ImGui::GetIO().KeyShift);
    ui.wheel_remainder -= std::trunc(ui.wheel_remainder);
  }
  if (count != 0 && ImGui::IsItemActive()) ui.stale_text_id = ImGui::GetItemID();
  return count;
}

}  // namespace limen::gui
