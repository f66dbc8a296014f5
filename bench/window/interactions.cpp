#include "bench/window/interactions.hpp"

#include <format>
#include <thread>

#include "app/ui/application.hpp"
#include "bench/window/timing.hpp"

namespace limen::gui {
namespace {

/// Simulates a user's delay, during which background queries start.
constexpr std::chrono::milliseconds pause_between_changes(50);

/// Times a change until the first frame whose textures hold its result. Nothing is drawn.
class InteractionTimer {
 public:
  explicit InteractionTimer(Application& app) : app_(&app) {}

  /// `prepare` is not timed. Background queries are included only if `waits_for_queries` is true.
  void time_change(std::string_view name, int repeat_count, auto&& prepare, auto&& change,
                   bool waits_for_queries = false) {
    std::vector<double> times;
    for (int repeat = 0; repeat < repeat_count; ++repeat) {
      prepare();
      wait_until_idle(false);
      std::this_thread::sleep_for(pause_between_changes);
      const auto start = Clock::now();
      change(repeat);
      wait_until_idle(waits_for_queries);
      times.push_back(get_elapsed_milliseconds(start));
    }
    print_row(name, times);
  }

  void wait_until_idle(bool waits_for_queries) {
    const AppContext& context = app_->get_context();
    for (app_->prepare_frame();
         context.session.previews.is_preview_pending() || context.session.previews.is_preview_stale() ||
         app_->get_context().session.get_activity() || (waits_for_queries && context.queries.is_busy());
         app_->prepare_frame()) {
      app_->wait_for_events();
    }
  }

 private:
  Application* app_;
};

}  // namespace

void time_interactions(const driver::Screen& screen, const WindowRequest& request) {
  NativeWindow window;
  choose_backend(request.backend);
  Application app(window, {{}, request.recipe, request.backend});
  screen.move_pointer(2, 2);
  AppContext& context = app.get_context();
  Session& session = context.session;
  InteractionTimer timer(app);
  const auto skip_setup = [] {};
  const auto close_image = [&] {
    if (session.documents.get_current_document()) session.documents.close_document(0);
  };
  const auto get_alternating_sign = [](int repeat) { return repeat % 2 == 0 ? 1 : -1; };

  timer.time_change("Drop to first picture", 7, close_image,
                    [&](int) { session.loader.open_paths({request.paths[0]}); });
  const auto get_camera = [&]() -> Camera& { return session.documents.get_current_document()->camera; };
  timer.time_change("Zoom, with the whole image in view", 30, skip_setup, [&](int repeat) {
    get_camera().set_zoom(get_camera().get_zoom() * (1 + 0.01 * get_alternating_sign(repeat)));
  });
  timer.time_change("Pan, with the whole image in view", 30, skip_setup,
                    [&](int repeat) { get_camera().pan_view({3.0 * get_alternating_sign(repeat), 0}); });
  get_camera().set_zoom(1);
  timer.time_change("Pan at 1:1", 30, skip_setup,
                    [&](int repeat) { get_camera().pan_view({3.0 * get_alternating_sign(repeat), 0}); });
  get_camera().fit_image();

  const std::filesystem::path directory = request.paths[0].parent_path();
  for (const SaveKind& kind : get_save_kinds()) {
    if (kind.id != "mask" && kind.id != "labels" && kind.id != "objects") continue;
    timer.time_change(std::format("Save: {}", kind.title), 5, skip_setup, [&](int) {
      const SaveRequest save{kind, session.previews.make_current_request()};
      session.saver.start_save(save, directory / save.suggest_file_name());
    });
  }

  session.loader.open_paths({request.paths[1]});
  timer.time_change("Switch image", 10, skip_setup, [&](int repeat) { session.documents.select_document(repeat % 2); });
  timer.time_change(
      "The same, until the answer curve is whole", 4, skip_setup,
      [&](int repeat) { session.documents.select_document(repeat % 2); }, true);
  const auto select_other_image = [&] {
    context.state.shows_gallery = false;
    session.documents.select_document(1 - session.documents.get_current_index());
  };
  timer.time_change(
      "Gallery, until every method is in", 4, select_other_image, [&](int) { context.state.shows_gallery = true; },
      true);
  context.state.shows_gallery = false;

  session.loader.open_paths({request.paths[2]});
  timer.wait_until_idle(false);
  timer.time_change("Next plane", session.documents.get_current_document()->get_info().get_plane_count() - 1,
                    skip_setup, [&](int) { ++session.documents.get_current_document()->plane; });
}

}  // namespace limen::gui
