// Times the real window: from launch to its first frame, and from a slider's change to the frame drawn.

#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>
#include <cmath>
#include <format>
#include <iostream>
#include <numbers>
#include <print>
#include <thread>

#include "app/model/editing/threshold_level.hpp"
#include "app/recipe_io/presets.hpp"
#include "app/ui/application.hpp"
#include "bench/scene.hpp"
#include "bench/window/analyses.hpp"
#include "bench/window/interactions.hpp"
#include "bench/window/timing.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/window/driver/limen_driver.hpp"
#include "tests/window/driver/wait.hpp"

namespace limen::gui {
namespace {

namespace fs = std::filesystem;

struct Options {
  fs::path tile;
  int side = 4096;
  std::string backend = "auto";
  std::string display_path = "interop";
  std::vector<std::string> steps;
  std::string recipe;
  fs::path ground_truth_path;
  bool table = false;
  bool gallery = false;
  bool long_table = false;
  bool interactions = false;
  int pause_milliseconds = 0;
  int move_count = 200;
  int launch_count = 7;
};

/// Writes the scene as a file, and returns Otsu's level for it.
double write_scene(const fs::path& tile_path, int side, const fs::path& path, int plane_count = 1) {
  const ImageFile tile(tile_path);
  StepResult step_result = run_steps(get_cpu_backend(), tile.decode_plane(0), {parse_step("auto method=otsu")});
  step_result.gray =
      GrayImage(std::visit([&](const auto& image) { return AnyImage(pad_symmetric(image, {side, side})); },
                           step_result.gray.get_image()),
                {});
  ImageExport file(OutputKind::image, path, tile.get_info(), plane_count, {});
  for (int plane = 0; plane < plane_count; ++plane) file.add_entry(step_result);
  file.commit_file();
  return step_result.threshold_bounds ? step_result.threshold_bounds->threshold : 0;
}

void time_launches(const driver::Screen& screen, const Options& options) {
  std::vector<double> times;
  for (int i = 0; i < options.launch_count; ++i) {
    const auto start = Clock::now();
    const driver::LimenDriver limen(screen, {"--backend", options.backend});
    times.push_back(get_elapsed_milliseconds(start));
  }
  print_row("Launch to first frame", times);
}

/// Returns the widget id and the position of the slider for the recipe's first numeric parameter.
std::pair<std::string, double> find_first_slider(const Preview& preview) {
  for (size_t i = 0; i < preview.get_steps().size(); ++i) {
    if (has_level(preview.get_steps()[i])) {
      const ValueRange& range = preview.final_result.gray.get_value_range();
      return {"level.slider", (preview.final_result.threshold_bounds->threshold - range.low) / range.get_width()};
    }
    for (const Field& field : get_step_fields(preview.get_steps()[i])) {
      if (field.type != Field::Type::integer && field.type != Field::Type::real) continue;
      return {std::format("{}.{}.slider", get_step_info(preview.get_steps()[i]).id, field.param.key),
              SliderScale(field, preview.get_slider_context(i)).convert_to_position(field.value.value_or(0))};
    }
  }
  throw Error("These steps have no slider.");
}

/// Drags a slider with the real mouse, and times the frames that follow each move.
class SliderDragBenchmark {
 public:
  SliderDragBenchmark(const driver::Screen& screen, Application& app) : screen_(&screen), app_(&app) {}

  void run_benchmark(int move_count, std::chrono::milliseconds pause) {
    Session& session = app_->get_context().session;
    driver::wait_until("the image", [&] {
      run_frame();
      return !session.is_busy();
    });
    if (!session.previews.get_displayed_preview()) throw Error("The scene did not open.");
    if (!session.previews.get_preview()->error.empty()) throw Error(session.previews.get_preview()->error);

    const auto [id, position] = find_first_slider(*session.previews.get_displayed_preview());
    // The slider may be drawn a frame after the preview arrives.
    driver::wait_until(id, [&] {
      run_frame();
      return app_->get_ui().widget_rects.contains(id);
    });
    const Rect track = app_->get_ui().widget_rects.at(id);
    const auto move_pointer_to = [&](double fraction) {
      screen_->move_pointer(int(std::lerp(track.left, track.right, std::clamp(fraction, 0.02, 0.98))),
                            int(track.get_centre().y));
    };
    move_pointer_to(position);
    run_frame();
    driver::run_xdotool({"mousedown", "1"});
    run_frame();
    // Oscillate over a fifth of the track around the recipe's value. The first period is an untimed warm-up.
    constexpr int moves_per_period = 20;
    for (int move = -moves_per_period; move < move_count; ++move) {
      move_pointer_to(position + 0.1 * std::sin(2 * std::numbers::pi * move / moves_per_period));
      time_change(move >= 0);
      std::this_thread::sleep_for(pause);
    }
    driver::run_xdotool({"mouseup", "1"});
    if (draw_times_.empty()) throw Error("The slider did not move.");
    print_results(id);
  }

 private:
  void run_frame() {
    app_->prepare_frame();
    app_->draw_frame();
    app_->present_frame();
  }

  /// From before the input is read until the first frame that shows its result has been drawn.
  void time_change(bool is_measured) {
    Session& session = app_->get_context().session;
    const EvaluationRequest before = session.previews.make_current_request();
    const auto start = Clock::now();
    for (int frame_count = 1;; ++frame_count) {
      app_->prepare_frame();
      const double prepare_milliseconds = get_elapsed_milliseconds(start);
      app_->draw_frame();
      glFinish();
      const double draw_milliseconds = get_elapsed_milliseconds(start);
      app_->present_frame();
      if (session.previews.is_preview_pending()) {
        app_->wait_for_events();
        continue;
      }
      if (!is_measured || session.previews.make_current_request() == before ||
          !session.previews.get_displayed_preview())
        return;
      compute_times_.push_back(session.previews.get_displayed_preview()->duration_ms);
      fill_times_.push_back(app_->get_context().renderer.get_fill_milliseconds());
      prepare_times_.push_back(prepare_milliseconds);
      draw_times_.push_back(draw_milliseconds);
      same_frame_count_ += frame_count == 1;
      return;
    }
  }

  void print_results(const std::string& slider) const {
    const Viewport view = app_->get_context().session.documents.get_current_document()->camera.get_viewport();
    const ImageRenderer& renderer = app_->get_context().renderer;
    std::println("  {} changes of {}, {} shown in the same frame; viewport {} x {}; path {} {}", draw_times_.size(),
                 slider, same_frame_count_, view.samples.width, view.samples.height,
                 get_display_path_name(*renderer.get_display_path()), renderer.get_interop_error());
    print_row("Steps and count alone", compute_times_);
    print_row("Filling the textures alone", fill_times_);
    print_row("Slider to textures filled (without drawing)", prepare_times_);
    print_row("Slider to frame drawn", draw_times_);
  }

  const driver::Screen* screen_;
  Application* app_;
  std::vector<double> compute_times_;
  std::vector<double> fill_times_;
  std::vector<double> prepare_times_;
  std::vector<double> draw_times_;
  int same_frame_count_ = 0;
};

void run_benchmark(const Options& options) {
  const driver::Screen screen;
  const TemporaryDirectory directory;
  const fs::path tile = options.tile.empty() ? get_samples().back().extract_file(directory.get_path()) : options.tile;
  setenv("XDG_STATE_HOME", directory.get_path().c_str(), 1);
  setenv("LIMEN_INTEROP", options.display_path == "interop" ? "1" : "0", 1);
  WindowRequest request{{directory.get_path() / "scene.tif"}, {}};
  if (options.backend != "auto") request.backend = options.backend == "cpu" ? BackendChoice::cpu : BackendChoice::cuda;
  if (options.long_table) return time_long_table(screen, request.backend);

  std::println("Window: {} mirrored out to {} x {}", escape_non_printable(tile.filename()), options.side, options.side);
  const double level = write_scene(tile, options.side, request.paths.front());
  if (!options.recipe.empty()) request.recipe = read_preset_or_recipe(options.recipe);
  Steps& steps = request.recipe.layers.back().steps;
  for (const std::string& step : options.steps) steps.push_back(parse_step(step));
  if (steps.empty()) steps.push_back(parse_step(std::format("threshold low={}", level)));
  if (!options.ground_truth_path.empty()) {
    write_scene(options.ground_truth_path, options.side, directory.get_path() / "truth.tif");
    return time_analyses(request, directory.get_path() / "truth.tif");
  }
  if (options.interactions) {
    write_scene(tile, options.side, request.paths.emplace_back(directory.get_path() / "other.tif"));
    write_scene(tile, options.side, request.paths.emplace_back(directory.get_path() / "stack.tif"), 8);
    return time_interactions(screen, request);
  }
  time_launches(screen, options);

  const auto start = Clock::now();
  NativeWindow window;
  std::println("  The driver takes {:.0f} ms to create the window; it draws with {}", get_elapsed_milliseconds(start),
               reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
  choose_backend(request.backend);  // Throws if CUDA was requested but is unavailable.
  Application app(window, request);
  app.get_context().autosaver.get_preferences().shows_sweep = options.pause_milliseconds > 0;
  if (options.table) app.get_context().state.tab = Tab::objects;
  app.get_context().state.shows_gallery = options.gallery;
  SliderDragBenchmark(screen, app)
      .run_benchmark(options.move_count, std::chrono::milliseconds(options.pause_milliseconds));
}

}  // namespace
}  // namespace limen::gui

int main(int argc, char** argv) try {
  limen::gui::Options options;
  CLI::App parser("Times the window on its own Xvfb, or on the current display if LIMEN_USE_DISPLAY is set.");
  parser.option_defaults()->always_capture_default();
  parser.add_option("--tile", options.tile, "The image to mirror out; by default a sample")->check(CLI::ExistingFile);
  parser.add_option("--side", options.side, "The scene's width and height")->check(CLI::Range(1, 32768));
  parser.add_option("--backend", options.backend)->check(CLI::IsMember({"auto", "cuda", "cpu"}));
  parser.add_option("--display-path", options.display_path, "For CUDA")->check(CLI::IsMember({"interop", "host-copy"}));
  parser.add_option("--step", options.steps, "The first slider is dragged; by default a threshold at Otsu's level");
  parser.add_option("--recipe", options.recipe, "A preset or file, before any --step");
  parser.add_flag("--table", options.table, "Show the object table in place of the histogram");
  parser.add_flag("--gallery", options.gallery, "Show the method gallery");
  parser.add_option("--pause", options.pause_milliseconds,
                    "Milliseconds between moves, in which the answer curve and other background work could start");
  parser.add_option("--truth", options.ground_truth_path, "The tile's truth mask: time the studies instead")
      ->check(CLI::ExistingFile);
  parser.add_flag("--long-table", options.long_table, "Time a table of a million objects instead");
  parser.add_flag("--surroundings", options.interactions, "Time opening, switching, panning and saving instead");
  parser.add_option("--moves", options.move_count, "How many moves of the mouse to time")->check(CLI::PositiveNumber);
  parser.add_option("--launches", options.launch_count, "How many launches to time");
  CLI11_PARSE(parser, argc, argv);
  limen::gui::run_benchmark(options);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "window_bench: " << error.what() << '\n';
  return 1;
}
