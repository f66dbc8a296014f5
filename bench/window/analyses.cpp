#include "bench/window/analyses.hpp"

#include <format>
#include <fstream>
#include <print>
#include <string>
#include <string_view>
#include <vector>

#include "app/tuning/recipe_fitting.hpp"
#include "app/ui/application.hpp"
#include "bench/window/timing.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/window/driver/wait.hpp"

namespace limen::gui {

void time_analyses(const WindowRequest& request, const std::filesystem::path& ground_truth_path) {
  Evaluator evaluator;
  const Evaluation evaluation =
      evaluator.evaluate_plane({.image = std::make_shared<const ImageFile>(request.paths.front()),
                                .recipe = request.recipe,
                                .backend = request.backend});
  const StepResult& result = evaluation.layers.front().get_last_result();
  const Size size = result.gray.get_size();
  const auto time_analysis = [&](std::string_view name, auto&& run_analysis) {
    std::vector<double> times;
    for (int run = 0; run < 5; ++run) {
      VariationRunner variations(evaluator, evaluation, 0);
      const auto start = Clock::now();
      run_analysis(variations);
      times.push_back(get_elapsed_milliseconds(start));
    }
    print_row(name, times);
  };
  time_analysis("Sensitivity", [](VariationRunner& variations) { compute_sensitivity(variations); });
  time_analysis("Gallery of all methods",
                [](VariationRunner& variations) { compare_methods(variations, [](const auto&, double) {}); });

  const GroundTruth ground_truth = read_ground_truth(ground_truth_path, 0, size);
  const TrainingExamples examples = rasterize_examples({size}, 0, {}, &ground_truth);
  FitResult fit_result;
  time_analysis("Teaching from a truth mask",
                [&](VariationRunner& variations) { fit_result = fit_recipe(variations, examples, [](double) {}); });
  const ErrorMasks before =
      compare_with_examples(result.mask.get_bits(), examples.restrict_to_valid(evaluation.get_backend(), {}));
  std::println("  F-measure {:.3f} before, {:.3f} with {}", before.confusion.compute_f_measure(),
               fit_result.confusion.compute_f_measure(), format_step(*find_threshold_step(fit_result.steps)));
}

void time_long_table(const driver::Screen& screen, BackendChoice backend) {
  constexpr int side = 2000;
  const TemporaryDirectory directory;
  std::string pixels(size_t{side} * side, 0);
  for (size_t i = 0; i < pixels.size(); ++i) pixels[i] = char(i % 2 == 0 && i / side % 2 == 0 ? 100 + i % 151 : 0);
  std::ofstream(directory.get_path() / "dots.pgm") << std::format("P5 {0} {0} 255\n", side) << pixels;

  NativeWindow window;
  Application app(window, {{directory.get_path() / "dots.pgm"}, Steps{parse_step("threshold low=50")}, backend});
  app.get_context().state.tab = Tab::objects;
  const auto run_frame = [&] {
    const auto start = Clock::now();
    app.prepare_frame();
    const double prepare_milliseconds = get_elapsed_milliseconds(start);
    app.draw_frame();
    app.present_frame();
    return prepare_milliseconds;
  };
  const auto wait_for_control = [&](const std::string& control) {
    const auto start = Clock::now();
    driver::wait_until(control, [&] {
      run_frame();
      if (app.get_context().queries.is_busy()) app.wait_for_events();
      return app.get_ui().widget_rects.contains(control) && !app.get_context().queries.is_busy();
    });
    return get_elapsed_milliseconds(start);
  };
  const auto press_control = [&](const std::string& control) {
    const ImVec2 middle = app.get_ui().widget_rects.at(control).get_centre();
    screen.move_pointer(int(middle.x), int(middle.y));
    run_frame();
    driver::run_xdotool({"mousedown", "1"});
    run_frame();
  };
  const double open_milliseconds = wait_for_control("table.down");
  press_control(std::format("table.column.{}", int(Measure::mean) + 1));
  driver::run_xdotool({"mouseup", "1"});
  run_frame();
  std::println("  A table of {} objects opens in {:.0f} ms and sorts in {:.0f} ms",
               app.get_context().session.previews.get_displayed_preview()->final_result.mask.get_label_map().count,
               open_milliseconds, wait_for_control("table.down"));

  press_control("table.down");
  const Rect track = app.get_ui().widget_rects.at("table.down");
  std::vector<double> times(200);
  for (size_t i = 0; i < times.size(); ++i) {
    screen.move_pointer(int(track.get_centre().x), int(track.top) + int(i) % int(track.get_height()));
    times[i] = run_frame();
  }
  driver::run_xdotool({"mouseup", "1"});
  print_row("A frame while it scrolls (without drawing)", times);
}

}  // namespace limen::gui
