#pragma once

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

#include "app/model/session/session.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/window/scene.hpp"

namespace limen::gui {

inline Steps parse_steps(std::initializer_list<std::string_view> texts) {
  Steps steps(texts.size());
  std::ranges::transform(texts, steps.begin(), parse_step);
  return steps;
}

class SessionTest : public testing::Test {
 protected:
  std::filesystem::path get_path(const std::string& name) const { return directory.get_path() / name; }

  /// Emulates the frame loop, so it hangs if the session misses a call of its wake callback.
  void wait_until_idle(const std::function<bool()>& run_frame = [] { return true; }) {
    while (true) {
      is_woken = false;
      session->process_results();
      session->previews.update_preview();
      if (run_frame() && !session->is_busy()) return;
      if (!session->previews.is_preview_stale()) is_woken.wait(false);
    }
  }

  void start_session(BackendChoice backend = BackendChoice::cpu) {
    session.emplace(backend, Recipe(), [this] {
      is_woken = true;
      is_woken.notify_one();
    });
  }

  void SetUp() override { start_session(); }

  void open_scene(std::initializer_list<std::string_view> steps = {}) {
    session->loader.open_paths({scene::write_image(get_path("discs.pgm"))});
    wait_until_idle();
    if (steps.size() > 0) set_steps(steps);
  }

  void set_steps(std::initializer_list<std::string_view> texts) {
    get_document().get_steps() = StepList(parse_steps(texts));
    wait_until_idle();
  }

  Document& get_document() { return *session->documents.get_current_document(); }
  const Preview* get_preview() { return session->previews.get_displayed_preview(); }
  uint32_t get_object_count() { return get_preview()->final_result.mask.get_label_map().count; }

  TemporaryDirectory directory;
  std::atomic<bool> is_woken;
  std::optional<Session> session;
};

}  // namespace limen::gui
