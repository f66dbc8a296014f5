#include "tests/faults/fakes/driver.hpp"
#include "tests/faults/monkey_tester.hpp"

#include <malloc.h>

#include "app/recipe_io/presets.hpp"
#include "app/recipe_io/recipe_file.hpp"
#include "gpu/ops/operators.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/faults/fault_test.hpp"
#include "tests/io/support/make_tiff.hpp"
#include "tests/window/driver/wait.hpp"
#include "tests/window/job_scenes.hpp"

namespace limen::driver {
namespace {

namespace fs = std::filesystem;

unsigned get_environment_number(const char* variable, unsigned default_value) {
  const char* text = std::getenv(variable);
  return text ? std::stoul(text) : default_value;
}

class MonkeyTest : public FaultTest {
 protected:
  MonkeyTest() {
    set_cuda_driver(faults::get_fake_driver());
    for (const char* variable : {"HOME", "XDG_STATE_HOME"}) setenv(variable, directory.get_path().c_str(), 1);
    setenv("DBUS_SESSION_BUS_ADDRESS", ("unix:path=" + get_path("no-bus").string()).c_str(), 1);
    fs::current_path(directory.get_path());
  }
  ~MonkeyTest() override { fs::current_path(original_directory_); }

  std::vector<fs::path> make_files() const {
    const auto get_dot_value = [](int x, int y, int channel) {
      return scene::compute_grid_distance(x, y, 20 + channel) < 6 ? 200 : 40;
    };
    const auto get_value_with_nans = [&](int x, int y, int) { return x == y ? NAN : get_dot_value(x, y, 0) / 255.0; };
    const test::PageSpec page{.pattern = get_dot_value, .size = {70, 50}};
    std::ofstream(get_path("cut.pgm")) << "P5 99 99 255\nx";
    write_recipe(get_path("recipe.json"), read_preset_or_recipe("nuclei"), {});
    write_recipe(
        get_path("layers.json"),
        Recipe(std::vector<Layer>{{"dots", {parse_step("auto")}},
                                  {"grown", {parse_step("copy-layer layer=dots"), parse_step("expand-labels")}},
                                  {"inner", {parse_step("auto"), parse_step("assign-parent layer=grown")}}}));
    return {scene::write_pnm(get_path("deep.pgm"), {130, 67}, 1, 4095, 30, get_dot_value),
            scene::write_pnm(get_path("colour ##%s 画.ppm"), {90, 80}, 3, 255, 9, get_dot_value),
            scene::write_pnm(get_path("one pixel.pgm"), {1, 1}, 1, 255, 0, get_dot_value),
            test::make_tiff(get_path("stack.tif"), {page, {.size = page.size}, page}),
            test::make_tiff(get_path("float.tif"), {{get_value_with_nans, {64, 64}, 32, SAMPLEFORMAT_IEEEFP}}),
            get_path("cut.pgm"),
            get_path("recipe.json"),
            get_path("layers.json")};
  }

  /// Returns whether there was a mask to compare.
  static bool expect_matches_uncached_run(gui::Session& session) {
    const gui::Preview* preview = session.previews.get_displayed_preview();
    if (!preview || preview->outcome != gui::Preview::Outcome::completed || !preview->final_result.mask) return false;
    EvaluationRequest request = session.previews.make_current_request();
    request.backend = BackendChoice::cpu;
    const Evaluation expected = Evaluator().evaluate_plane(request, {.keeps_partial_results = true});
    for (const auto& [expected_layer, actual_layer] : std::views::zip(expected.layers, preview->evaluation.layers)) {
      // The monkey may have cancelled a layer.
      if (actual_layer.failure || !actual_layer.get_last_result().mask) continue;
      const Mask& expected_mask = expected_layer.get_last_result().mask;
      const Mask& actual_mask = actual_layer.get_last_result().mask;
      const BitMask actual_bits = actual_mask.get_bits().transfer_to_backend(get_cpu_backend());
      EXPECT_EQ(count_set_pixels(actual_bits - expected_mask.get_bits()) +
                    count_set_pixels(expected_mask.get_bits() - actual_bits),
                0);
      EXPECT_EQ(actual_mask.get_label_map().count, expected_mask.get_label_map().count);
    }
    return true;
  }

 private:
  fs::path original_directory_ = fs::current_path();
};

TEST_F(MonkeyTest, RandomActionsGiveCorrectPreviewWithoutLeaks) {
  const unsigned action_count = get_environment_number("LIMEN_MONKEY_ACTIONS", 10'000);
  const std::vector<fs::path> files = make_files();
  gui::NativeWindow window;
  gui::Application app(window, {});
  gui::Session& session = app.get_context().session;
  MonkeyTester monkey(screen, app, files, directory.get_path(), get_environment_number("LIMEN_MONKEY_SEED", 1));

  constexpr unsigned actions_per_round = 500;
  const unsigned round_count = std::max(action_count / actions_per_round, 1U);
  unsigned comparison_count = 0;
  std::vector<double> heap_megabytes;
  for (unsigned round = 0; round < round_count; ++round) {
    // The OpenGL driver caches code for each new combination of states, which would mask the application's heap growth.
    if (round > round_count / 2) monkey.stop_drawing();
    for (unsigned action = 0; action < actions_per_round; ++action) monkey.perform_random_action();
    for (const Fault fault : {Fault::device_out_of_memory, Fault::device_lost, Fault::device_flaky, Fault::disk_full})
      faults::disable_fault(fault);
    screen.resize_window({1280, 720});
    screen.move_pointer(2, 2);
    for (monkey.wait_until_idle(); session.documents.get_current_document(); monkey.wait_until_idle()) {
      comparison_count += expect_matches_uncached_run(session);
      session.documents.close_document(session.documents.get_current_index());
    }
    wait_until("all device memory to be freed", [] { return get_cuda_status().backend->get_bytes_in_use() == 0; });
    heap_megabytes.push_back(double(mallinfo2().uordblks + mallinfo2().hblkhd) / 1e6);
  }
  EXPECT_GE(comparison_count, round_count / 2);
  // The first half fills the caches of shaders, glyphs and closed images.
  EXPECT_LT(heap_megabytes.back() - heap_megabytes[round_count / 2], 4);
}

}  // namespace
}  // namespace limen::driver
