// End-to-end tests from a file to a result, with default settings.

#include "app/export/export.hpp"
#include "app/recipe_io/presets.hpp"
#include "app/recipe_io/recipe_file.hpp"
#include "app/tuning/sensitivity.hpp"
#include "gpu/dispatch/cpu_backend.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/io/support/make_tiff.hpp"

namespace limen::test {
namespace {

Evaluation evaluate_file(const Path& path, const Recipe& recipe, const std::optional<PixelSize>& pixel_size = {}) {
  return Evaluator(make_fixed_backend_settings(get_cpu_backend()))
      .evaluate_plane({.image = std::make_shared<const ImageFile>(path), .recipe = recipe, .pixel_size = pixel_size});
}

std::vector<StepResult> run_file(const Path& path, const Recipe& recipe,
                                 const std::optional<PixelSize>& pixel_size = {}) {
  return evaluate_file(path, recipe, pixel_size).layers.front().results;
}

bool is_stroke(int x, int y) { return x % 16 < 3 && y % 20 < 14; }

class Defaults : public FileTest {
 protected:
  Path write_page(double ink, double paper, double noise_amplitude) const {
    const auto get_value = [=](int x, int y, int) {
      return (is_stroke(x, y) ? ink : paper) + make_noise_pattern(noise_amplitude)(x, y, 0);
    };
    return make_tiff(get_test_path("page.tif"), {{.pattern = get_value, .size = page_size}});
  }

  /// The fraction of the pixels of the saved page that are black where a stroke is, and white elsewhere.
  double compare_saved_page(const Path& scan, const Recipe& recipe) const {
    export_plane(OutputKind::bitonal, get_test_path("saved.png"), run_file(scan, recipe).back(),
                 ImageFile(scan).get_info(), {});
    const AnyImage saved = ImageFile(get_test_path("saved.png")).decode_plane(0).channels[0];
    int match_count = 0;
    for (int y = 0; y < page_size.height; ++y) {
      for (int x = 0; x < page_size.width; ++x)
        match_count += (saved.fetch_pixel(x, y) == 0) == is_stroke(x, y) ? 1 : 0;
    }
    return match_count / double(page_size.get_area());
  }

  static constexpr Size page_size{160, 120};
};

TEST_F(Defaults, BitonalExportIsNotInverted) {
  for (const char* step : {"auto", "auto foreground=dark", "threshold low=128", "sauvola foreground=dark"}) {
    EXPECT_EQ(compare_saved_page(write_page(30, 220, 9), Steps{parse_step(step)}), 1) << step;
    EXPECT_EQ(compare_saved_page(write_page(220, 30, 9), Steps{parse_step("auto")}), 0);
  }
  EXPECT_GT(compare_saved_page(write_page(220, 30, 9), Steps{parse_step("ink foreground=bright")}), 0.9);
}

TEST_F(Defaults, BlankPageExportsAsWhite) {
  const double white_fraction = compare_saved_page(write_page(220, 220, 1), read_preset_or_recipe("document"));
  EXPECT_NEAR(white_fraction, 0.87, 0.01);
  EXPECT_EQ(compare_saved_page(write_page(220, 220, 9), Steps{parse_step("sauvola")}), white_fraction);
}

TEST_F(Defaults, PlaneOutsideSampleHasNoPores) {
  const auto get_core = [](int x, int y, int) {
    return (std::hypot(x - 80, y - 60) < 50 && !is_stroke(x, y) ? 170 : 40) + make_noise_pattern(9)(x, y, 0);
  };
  std::vector<PageSpec> pages(3, {.pattern = get_core, .size = page_size});
  pages[0].description = "ImageJ=1.54f\nimages=3\nslices=3\n";
  pages[0].pattern = [](int x, int y, int) { return 40 + make_noise_pattern(9)(x, y, 0); };
  const StepResult air = run_file(make_tiff(get_test_path("core.tif"), pages), Steps{parse_step("pores")}).back();
  EXPECT_EQ(air.mask.get_pixel_count(), 0U);
  EXPECT_EQ(air.gray.get_valid_pixel_count(), 0U);
}

TEST_F(Defaults, DocumentPresetPreservesBinaryPage) {
  EXPECT_EQ(compare_saved_page(write_page(0, 255, 1), read_preset_or_recipe("document")), 1);
  EXPECT_EQ(compare_saved_page(write_page(255, 0, 1), read_preset_or_recipe("document")), 1)
      << "bright ink becomes black";
}

TEST_F(Defaults, WellSeparatedValuesHaveZeroSensitivity) {
  for (const auto& [step, noise_amplitude] :
       {std::pair("auto", 1), {"threshold low=1", 1}, {"auto", 3}, {"auto foreground=dark", 3}}) {
    const Steps steps{parse_step(step)};
    Evaluator evaluator(make_fixed_backend_settings(get_cpu_backend()));
    VariationRunner variations(evaluator, evaluate_file(write_page(200, 0, noise_amplitude), steps), 0);
    const Sensitivity sensitivity = *compute_sensitivity(variations);
    EXPECT_EQ(sensitivity.minimum.area_fraction, sensitivity.maximum.area_fraction) << step;
  }
}

TEST_F(Defaults, SavedLimitPreservesUnit) {
  const std::string json = format_recipe(Steps{parse_step("auto"), parse_step("keep min=40 max=2um2")});
  EXPECT_THAT(json, HasSubstr(R"("min": "40px", "max": "2um2")"));
  EXPECT_THAT(format_step(parse_recipe(json).layers.front().steps.at(1)), HasSubstr("min=40px max=2um2"));
}

TEST_F(Defaults, OnlyFirstReleaseStepsDefaultToNoExclusion) {
  const auto read_step = [](const std::string& step) {
    return format_step(parse_recipe(R"({"limen_recipe": 1, "steps": [)" + step + "]}").layers.front().steps.at(0));
  };
  EXPECT_THAT(read_step(R"({"step": "auto", "method": "otsu", "offset": 0, "foreground": "bright", "scope": "plane"})"),
              HasSubstr("exclude=none"));
  EXPECT_THAT(read_step(R"({"step": "hysteresis", "low": "auto", "high": "auto", "foreground": "bright"})"),
              HasSubstr("scope=plane exclude=none"));
  EXPECT_THAT(read_step(R"({"step": "auto", "method": "otsu"})"), HasSubstr("scope=auto exclude=padding"));
}

// Limen 0.1.0 wrote each mask from the image in the same directory, with unitless size limits.
TEST(ReleasedRecipes, ReproduceStoredMasks) {
  const Path directory = Path(LIMEN_FIXTURES) / "released/recipes";
  for (const std::string name : {"uncalibrated", "calibrated", "print", "typed"}) {
    const ImageFile mask(directory / (name + "-mask.png"));
    const Provenance provenance = *read_provenance(mask);
    const Pattern get_expected_value = [image = mask.decode_plane(0).channels[0]](int x, int y, int) {
      return image.fetch_pixel(x, y) > 0;
    };
    const StepResult step_result =
        run_file(provenance.image_path, provenance.request.recipe, provenance.request.pixel_size).back();
    EXPECT_TRUE(
        matches_validity({{step_result.gray.get_image()}, false, step_result.mask.get_bits()}, get_expected_value))
        << name;
    EXPECT_EQ(step_result.mask.get_label_map().count, 2U) << name;
  }
  EXPECT_EQ(
      run_file(directory / "calibrated.tif", read_recipe(directory / "recipe.json")).back().mask.get_label_map().count,
      2U);
}

}  // namespace
}  // namespace limen::test
