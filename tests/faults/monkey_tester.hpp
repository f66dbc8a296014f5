#pragma once

#include <random>

#include "app/ui/application.hpp"
#include "tests/window/driver/screen.hpp"

namespace limen::driver {

/// Sends random input through the X server to a window in this process, without waiting for background tasks.
class MonkeyTester {
 public:
  /// Drops and opens `files`, and saves only into `output_directory`.
  MonkeyTester(const Screen& screen, gui::Application& app, std::vector<std::filesystem::path> files,
               std::filesystem::path output_directory, unsigned seed)
      : screen_(&screen),
        app_(&app),
        files_(std::move(files)),
        output_directory_(std::move(output_directory)),
        random_(seed) {}

  void perform_random_action();
  /// Closes any dialog, and waits until the preview, queries and saves have completed.
  void wait_until_idle();
  void stop_drawing() { is_drawing_enabled_ = false; }

 private:
  int draw_random_index(size_t count) { return int(random_() % count); }
  const auto& choose_random_element(const auto& choices) {
    return *std::next(choices.begin(), draw_random_index(choices.size()));
  }
  bool is_widget_visible(std::string_view widget_id) const { return app_->get_ui().widget_rects.contains(widget_id); }
  /// Returns the rectangle of a random widget whose id contains `id_substring`, or of any widget if none matches.
  gui::Rect choose_widget_rect(std::string_view id_substring = "");

  void run_frame();
  void drop_files(const std::vector<std::filesystem::path>& files);
  void move_pointer_into(const gui::Rect& box);
  void click_widget(const gui::Rect& box, int button = 1);
  void drag_widget(const gui::Rect& box);
  void press_keys(const std::vector<std::string>& keys);
  void enter_text(std::string_view text);

  void use_shortcut();
  void add_step();
  void edit_layers();
  void handle_dialog();
  void inject_faults();

  const Screen* screen_;
  gui::Application* app_;
  std::vector<std::filesystem::path> files_;
  std::filesystem::path output_directory_;
  std::mt19937 random_;
  int frame_count_ = 0;
  bool is_drawing_enabled_ = true;
};

}  // namespace limen::driver
