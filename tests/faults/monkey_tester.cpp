#include "tests/faults/monkey_tester.hpp"

#include <format>
#include <future>

#include "app/ui/commands.hpp"
#include "tests/faults/fakes/faults.hpp"
#include "tests/window/driver/wait.hpp"

namespace limen::driver {
namespace {

using gui::Rect;
using namespace std::chrono_literals;

constexpr std::array typed_texts{"0",    "-1", "3",    "2.5", "40",    "1e30",  "nan",
                                 "auto", "",   "%s%n", "##x", "0.5um", "300dpi"};

}  // namespace

void MonkeyTester::perform_random_action() {
  if (is_widget_visible("dialog.up")) return handle_dialog();
  if (ImGui::GetIO().WantTextInput && draw_random_index(2) == 0) return enter_text(choose_random_element(typed_texts));
  const int percentile = draw_random_index(100);
  if (percentile < 4 || (!app_->get_context().session.documents.get_current_document() && percentile < 30))
    return drop_files({choose_random_element(files_), choose_random_element(files_)});
  if (percentile < 34) return click_widget(choose_widget_rect(), draw_random_index(12) == 0 ? 3 : 1);
  if (percentile < 40) return click_widget(choose_widget_rect(), 4 + draw_random_index(2));
  if (percentile < 68)
    return drag_widget(choose_widget_rect(
        choose_random_element(std::array{"slider", "slider", "viewport", "viewport", "histogram", ""})));
  if (percentile < 72)
    return click_widget(choose_widget_rect(choose_random_element(std::array{".earlier", ".later", ".remove"})));
  if (percentile < 78) return press_keys({"Control_L", draw_random_index(3) == 0 ? "y" : "z"});
  if (percentile < 79) return press_keys({"Control_L", "w"});
  if (percentile < 82) return add_step();
  if (percentile < 83) return inject_faults();
  if (percentile < 88) return edit_layers();
  use_shortcut();
}

void MonkeyTester::wait_until_idle() {
  gui::AppContext& context = app_->get_context();
  wait_until("the application to become idle", [&] {
    press_keys({"Escape"});
    return !context.session.is_busy() && !context.queries.is_busy() && !context.autosaver.is_busy() &&
           !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  });
}

void MonkeyTester::drop_files(const std::vector<std::filesystem::path>& files) {
  // The drag-and-drop protocol needs replies from the window, so run frames meanwhile.
  auto drop_future = std::async(std::launch::async, [&] { screen_->drop_files(files); });
  while (drop_future.wait_for(1ms) != std::future_status::ready) run_frame();
  drop_future.get();
}

Rect MonkeyTester::choose_widget_rect(std::string_view id_substring) {
  std::vector<Rect> boxes;
  for (const auto& [id, box] : app_->get_ui().widget_rects) {
    if (id.contains(id_substring)) boxes.push_back(box);
  }
  return !boxes.empty() ? choose_random_element(boxes) : id_substring.empty() ? Rect{} : choose_widget_rect();
}

void MonkeyTester::run_frame() {
  app_->prepare_frame();
  // Software rendering dominates the run time, so draw only every 200th frame.
  if (++frame_count_ % 200 != 1 || !is_drawing_enabled_) return;
  app_->draw_frame();
  app_->present_frame();
}

void MonkeyTester::move_pointer_into(const Rect& box) {
  const int x = int(box.left + box.get_width() * float(draw_random_index(100)) / 100);
  screen_->move_pointer(x, int(box.top + box.get_height() * float(draw_random_index(100)) / 100));
  run_frame();
}

void MonkeyTester::click_widget(const Rect& box, int button) {
  move_pointer_into(box);
  for (const bool is_down : {true, false}) {
    screen_->set_button(button, is_down);
    run_frame();
  }
}

void MonkeyTester::drag_widget(const Rect& box) {
  move_pointer_into(box);
  screen_->set_button(1, true);
  run_frame();
  for (int move_count = 1 + draw_random_index(3); move_count > 0; --move_count) {
    move_pointer_into(box);
    if (draw_random_index(20) == 0) use_shortcut();
  }
  screen_->set_button(1, false);
  run_frame();
}

void MonkeyTester::press_keys(const std::vector<std::string>& keys) {
  for (const bool is_down : {true, false}) {
    for (const std::string& key : keys) screen_->set_key(key, is_down);
    run_frame();
  }
}

void MonkeyTester::enter_text(std::string_view text) {
  press_keys({"Control_L", "a"});
  press_keys({"BackSpace"});
  ImGui::GetIO().AddInputCharactersUTF8(std::string(text).c_str());
  run_frame();
  press_keys({"Return"});
}

void MonkeyTester::use_shortcut() {
  const gui::Command& command = choose_random_element(gui::get_all_commands());
  if (command.id == "quit" || is_widget_visible("dialog.up")) return;
  if (command.shortcut.key == 0) return press_keys({choose_random_element(std::array{"Tab", "Tab", "space"})});
  std::vector<std::string> keys;
  std::string text = command.format_shortcut();
  for (const auto& [prefix, key] : {std::pair{"Ctrl+", "Control_L"}, {"Shift+", "Shift_L"}}) {
    if (!text.starts_with(prefix)) continue;
    keys.emplace_back(key);
    text.erase(0, std::string_view(prefix).size());
  }
  // X accepts a character's hexadecimal code as its keysym name.
  keys.push_back(text == "Esc" ? "Escape" : text.size() == 1 ? std::format("{:#x}", int(text[0])) : text);
  press_keys(keys);
}

void MonkeyTester::add_step() {
  click_widget(choose_widget_rect("add-step"));
  for (int frame_index = 0; frame_index < 3; ++frame_index) run_frame();
  if (ImGui::GetIO().WantTextInput && !is_widget_visible("dialog.up"))
    enter_text(get_step_info(choose_random_element(get_default_steps())).id);
}

void MonkeyTester::edit_layers() {
  if (!is_widget_visible("layer.0") || draw_random_index(6) == 0) return click_widget(choose_widget_rect("add-layer"));
  const std::string row_id = std::format("layer.{}", draw_random_index(3));
  const std::string_view part = choose_random_element(std::array{"", ".visible", ".colour", ".actions", ".actions"});
  const std::string id = row_id + std::string(part);
  if (!is_widget_visible(id)) return;
  click_widget(app_->get_ui().widget_rects.at(id));
  run_frame();
  if (part == ".colour" || part == ".actions") click_widget(choose_widget_rect(id + "."));
  for (int frame_index = 0; frame_index < 3; ++frame_index) run_frame();
  if (is_widget_visible("layer.name"))
    enter_text(choose_random_element(std::array{"cells", "dots", "Dots", "a b", "", "%s##", "画"}));
}

/// Uses no random clicks, which could navigate out of `output_directory_`.
void MonkeyTester::handle_dialog() {
  if (is_widget_visible("dialog.replace")) return click_widget(choose_widget_rect("dialog.replace"));
  if (is_widget_visible("dialog.error") || !ImGui::GetIO().WantTextInput || draw_random_index(4) == 0)
    return press_keys({"Escape"});
  enter_text((draw_random_index(3) == 0 ? choose_random_element(files_)
                                        : output_directory_ / std::format("saved-{}", draw_random_index(20)))
                 .native());
}

void MonkeyTester::inject_faults() {
  using enum faults::Fault;
  for (const faults::Fault fault : {device_out_of_memory, device_lost, device_flaky, disk_full}) {
    draw_random_index(10) == 0 ? faults::enable_fault(fault) : faults::disable_fault(fault);
  }
  screen_->resize_window(draw_random_index(8) == 0 ? Size{1 + draw_random_index(1000), 1 + draw_random_index(600)}
                                                   : Size{1000 + draw_random_index(280), 600 + draw_random_index(120)});
  // Opening a file for writing triggers the file watcher.
  std::ofstream(choose_random_element(files_), std::ios::app).close();
  run_frame();
}

}  // namespace limen::driver
