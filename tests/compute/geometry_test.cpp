#include <gmock/gmock.h>

#include "gpu/analysis/measurements.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/compute/scenes.hpp"

namespace limen::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class Geometry : public BackendTest {
 protected:
  StepResult run_on_plane(const std::vector<std::string>& steps, const PixelSize& pixel_size = {}) const {
    return run_steps(get_backend(), image, parse_steps(steps), pixel_size);
  }

  Plane plane = add_invalid_pixels(draw_blob_plane({203, 90}, Depth::u16, 1), 2);
  MultiChannelImage image = convert_to_multi_channel_image({plane}, Depth::u16);
};

TEST_P(Geometry, StepsComposeAndTheirWarpLeadsBackToTheFile) {
  const std::vector<std::string> steps{"crop x=67 y=5 width=101", "rotate angle=90", "flip direction=vertical"};
  const StepResult result = run_on_plane(steps);
  const Plane actual = convert_to_plane(result.gray);
  ASSERT_EQ(actual.size, (Size{85, 101}));
  EXPECT_EQ(result.get_warp(), compute_warp(parse_steps(steps), plane.size, 1));
  for_each_pixel(actual.size, [&](int x, int y) {
    ASSERT_THAT(actual(x, y), testing::NanSensitiveDoubleEq(plane(167 - y, 89 - x)));
    ASSERT_EQ(result.get_warp().to_source.map_point({x + 0.5, y + 0.5}), (Point{167.5 - y, 89.5 - x}));
  });
}

TEST_P(Geometry, ATinyRotationDoesNotShiftThePixelGrid) {
  const Point origin = run_on_plane({"rotate angle=0.01"}).get_warp().to_source.origin;
  EXPECT_NEAR(origin.x, -1, 0.05);
  EXPECT_NEAR(origin.y, -1, 0.05);
}

TEST_P(Geometry, RotationKeepsLengthsInRealSpace) {
  const auto is_in_disc = [](int x, int y) { return std::hypot(x - 100, 2 * (y - 45)) < 60 ? 200 : 0; };
  image = convert_to_multi_channel_image({generate_grid<double>(plane.size, is_in_disc)}, Depth::u8);
  for (const std::string rotation : {"rotate angle=0", "rotate angle=90", "rotate angle=33"}) {
    const auto columns = measure_objects(run_on_plane({rotation, "threshold low=100"}, {1, 2, "µm"}),
                                         std::array{Measure::major_axis, Measure::minor_axis});
    EXPECT_NEAR(columns[0].values.at(0), 120, 1) << rotation;
    EXPECT_NEAR(columns[1].values.at(0), 120, 1) << rotation;
  }
}

TEST_P(Geometry, TheFirstLayersStepsApplyToAllLayersAndToStackHistograms) {
  const auto make_plane = [](double left, double right) {
    const auto get_value = [=](int x, int) { return x < 10 ? 250 : x < 20 ? left : right; };
    return convert_to_multi_channel_image({generate_grid<double>({30, 4}, get_value)}, Depth::u8);
  };
  const auto stack = std::make_shared<const MemoryImage>(std::vector{make_plane(10, 12), make_plane(10, 40)}, 2);
  const Recipe recipe({{"first", parse_steps({"crop x=10", "threshold low=0"})},
                       {"second", parse_steps({"auto exclude=none", "assign-parent layer=first"})}});
  const Evaluation evaluation =
      Evaluator(make_fixed_backend_settings(get_backend())).evaluate_plane({stack, recipe, 1});
  const StepResult& second = evaluation.layers[1].get_last_result();
  EXPECT_EQ(second.gray.get_size(), (Size{20, 4}));
  EXPECT_EQ(second.get_threshold(), 12);
  EXPECT_EQ(second.mask.get_pixel_count(), 40U);
}

TEST_P(Geometry, ErrorsNameTheCause) {
  const auto expect_error = [&](const std::vector<std::string>& steps, const char* message) {
    EXPECT_THAT([&] { run_on_plane(steps); }, ThrowsMessage<Error>(HasSubstr(message)));
  };
  expect_error({"crop x=203"}, "outside the image of 203 x 90");
  expect_error({"gaussian", "flip"}, "move it above 'gaussian'");
  expect_error({"rotate angle=5", "import-labels"}, "interpolation=nearest");
  EXPECT_THAT([] { check_recipe(Recipe({{"a", parse_steps({"auto"})}, {"b", parse_steps({"flip", "auto"})}})); },
              ThrowsMessage<RecipeError>(HasSubstr("top of the first, 'a'")));
  EXPECT_THAT([] { compute_warp(parse_steps({"rotate angle=45"}), {1'000'000, 10}, 1); },
              ThrowsMessage<StepError>(HasSubstr("too large")));
}

LIMEN_ON_BOTH_BACKENDS(Geometry);

}  // namespace
}  // namespace limen::test
