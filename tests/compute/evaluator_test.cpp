#include <gmock/gmock.h>

#include "gpu/core/error.hpp"
#include "tests/compute/scenes.hpp"

namespace limen::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// Counts the planes that are decoded.
class CountingImage : public MemoryImage {
 public:
  using MemoryImage::MemoryImage;

  MultiChannelImage read_plane(int plane) const override {
    ++read_count;
    return MemoryImage::read_plane(plane);
  }

  mutable std::atomic<int> read_count = 0;
};

class EvaluatorTests : public BackendTest {
 protected:
  /// Keeps the evaluation, and so its results in the cache.
  std::vector<StepResult> evaluate_steps(const std::vector<std::string>& steps, int plane = 0) {
    latest = evaluator.evaluate_plane({image, parse_steps(steps), plane});
    return latest.layers[0].results;
  }

  Evaluator evaluator{
      {.select_backend = [](BackendChoice) -> Backend& { return get_backend(); }, .measures_time = true}};
  std::shared_ptr<const ImageSource> image =
      make_memory_image(convert_to_multi_channel_image({draw_blob_plane({90, 70}, Depth::u16, 1)}, Depth::u16));
  Evaluation latest;
};

TEST_P(EvaluatorTests, RecomputesOnlyTheStepsFromAChangeOn) {
  const std::vector<StepResult> first = evaluate_steps({"gaussian", "threshold low=900", "open"});
  const std::vector<StepResult> second = evaluate_steps({"gaussian", "threshold low=2500", "open"});
  EXPECT_EQ(first[1].gray.get_image().get_data_address(), second[1].gray.get_image().get_data_address());
  EXPECT_LT(second[3].mask.get_pixel_count(), first[3].mask.get_pixel_count());
  EXPECT_TRUE(convert_to_bit_grid(second[3].mask.get_bits()) ==
              convert_to_bit_grid(
                  evaluate_step_texts(get_backend(), image->read_plane(0), {"gaussian", "threshold low=2500", "open"})
                      .mask.get_bits()));
  EXPECT_NE(evaluate_steps({"gaussian sigma=3"})[1].gray.get_image().get_data_address(),
            first[1].gray.get_image().get_data_address());
}

TEST_P(EvaluatorTests, ReleasesResultsThatNoEvaluationOwns) {
  const size_t initial_bytes = get_backend().get_bytes_in_use();
  evaluate_steps({"gaussian", "auto"});
  EXPECT_GT(get_backend().get_bytes_in_use(), initial_bytes);
  latest = {};
  EXPECT_EQ(get_backend().get_bytes_in_use(), initial_bytes);
}

TEST_P(EvaluatorTests, TellsApartImagesAndPixelSizes) {
  const Steps steps = parse_steps({"auto", "keep min=100um2"});
  const auto evaluate_with_pixel_size = [&](double side) {
    return evaluator.evaluate_plane({.image = image, .recipe = steps, .pixel_size = PixelSize{side, side, "µm"}});
  };
  const Evaluation coarse = evaluate_with_pixel_size(10);
  EXPECT_GT(coarse.layers[0].get_last_result().mask.get_pixel_count(), 0U);
  EXPECT_EQ(evaluate_with_pixel_size(0.01).layers[0].get_last_result().mask.get_pixel_count(), 0U);
  image = make_memory_image(convert_to_multi_channel_image({Plane({90, 70}, 1)}, Depth::u16));
  EXPECT_EQ(evaluate_with_pixel_size(10).layers[0].get_last_result().mask.get_pixel_count(), 0U);
}

TEST_P(EvaluatorTests, StaysUsableAfterAFailedStep) {
  EXPECT_THROW(evaluate_steps({"hsv"}), StepError);
  EXPECT_THROW(evaluate_steps({"channel number=2"}), StepError);
  EXPECT_THROW(evaluate_steps({"auto", "keep measure=mean min=1 channel=2"}), StepError);
  EXPECT_GT(evaluate_steps({"auto"}).back().mask.get_pixel_count(), 0U);
}

TEST_P(EvaluatorTests, AFailureNamesItsLayerOrEndsOnlyThatLayer) {
  const Recipe recipe({{"bad", parse_steps({"gaussian", "auto", "keep measure=mean min=1 channel=2"})},
                       {"good", parse_steps({"gaussian", "auto"})}});
  EXPECT_THAT([&] { evaluator.evaluate_plane({image, recipe}); }, ThrowsMessage<StepError>(HasSubstr("layer 'bad'")));
  const Evaluation partial = evaluator.evaluate_plane({image, recipe}, {.keeps_partial_results = true});
  EXPECT_TRUE(partial.layers[0].failure);
  EXPECT_EQ(partial.layers[0].get_completed_step_count(), 2U);
  EXPECT_FALSE(partial.layers[1].failure);
  EXPECT_EQ(partial.layers[0].results[1].gray.get_image().get_data_address(),
            partial.layers[1].results[1].gray.get_image().get_data_address());
}

TEST_P(EvaluatorTests, StopsBeforeTheNextStepAndTimesThoseThatRan) {
  std::stop_source stop_source;
  EvaluationOptions options{.stop = stop_source.get_token(),
                            .on_progress = [&](double) { stop_source.request_stop(); },
                            .keeps_partial_results = true};
  const EvaluationRequest request{image, parse_steps({"gaussian", "auto"})};
  const LayerResult layer = evaluator.evaluate_plane(request, options).layers[0];
  ASSERT_EQ(layer.get_completed_step_count(), 1U);
  EXPECT_GT(layer.step_timings[0].milliseconds, 0);
  EXPECT_FALSE(layer.step_timings[0].is_cached);
  EXPECT_THROW(std::rethrow_exception(layer.failure), OperationCancelled);
  options.keeps_partial_results = false;
  EXPECT_THROW(evaluator.evaluate_plane(request, options), OperationCancelled);
}

TEST(CpuFallback, MovesOnlyTheFailedImageAndOnlyIfTheRequestAllowsIt) {
  std::vector<std::string> reasons;
  Evaluator evaluator(
      {.select_backend = [](BackendChoice choice) -> Backend& {
         if (choice != BackendChoice::cpu) throw DeviceError("out of memory");
         return get_cpu_backend();
       },
       .on_cpu_fallback = [&](const ImageSource&, const std::string& reason) { reasons.push_back(reason); }});
  const MultiChannelImage image = convert_to_multi_channel_image({draw_blob_plane({40, 30}, Depth::u8, 1)}, Depth::u8);
  EvaluationRequest request{
      .image = make_memory_image(image), .recipe = parse_steps({"auto"}), .backend = BackendChoice::cuda};
  const auto evaluate_request = [&] { return evaluator.evaluate_plane(request); };
  EXPECT_THROW(evaluator.run_with_cpu_fallback(request, evaluate_request), DeviceError);
  request.backend = BackendChoice::automatic;
  EXPECT_GT(
      evaluator.run_with_cpu_fallback(request, evaluate_request).layers[0].get_last_result().mask.get_pixel_count(),
      0U);
  EXPECT_NO_THROW(evaluate_request());
  EXPECT_THAT(reasons, testing::ElementsAre("out of memory"));
  request.image = make_memory_image(image);
  EXPECT_THROW(evaluate_request(), DeviceError);
}

TEST_P(EvaluatorTests, ScopeSelectsStackOrPlaneThreshold) {
  for (const Depth depth : depths) {
    const auto make_plane = [&](int index) {
      const double unit = depth == Depth::f32 ? 0.25 : 1;
      return convert_to_multi_channel_image(
          {generate_grid<double>({20, 20}, [&](int x, int) { return unit * (100 * index + (x < 5 ? 10 : 21)); })},
          depth);
    };
    image = std::make_shared<MemoryImage>(std::vector{make_plane(0), make_plane(1)});
    EXPECT_EQ(evaluate_steps({"auto"}).back().mask.get_pixel_count(), 300U);
    const StepResult first = evaluate_steps({"auto scope=stack"}).back();
    const StepResult second = evaluate_steps({"auto scope=stack"}, 1).back();
    EXPECT_EQ(first.mask.get_pixel_count(), 0U);
    EXPECT_EQ(second.mask.get_pixel_count(), 400U);
    EXPECT_EQ(first.stack_histogram, second.stack_histogram);
    EXPECT_EQ(evaluate_steps({"invert", "auto scope=stack"}, 1).back().mask.get_pixel_count(), 0U);
  }
}

TEST_P(EvaluatorTests, DecodesEachPlaneOnceWhenItVisitsAll) {
  const auto stack = std::make_shared<CountingImage>(std::vector(7, image->read_plane(0)));
  std::vector<int> planes;
  evaluator.evaluate_planes({stack, parse_steps({"auto"})}, {},
                            [&](const Evaluation& evaluation) { planes.push_back(*evaluation.request.plane); });
  EXPECT_THAT(planes, testing::ElementsAre(0, 1, 2, 3, 4, 5, 6));
  EXPECT_EQ(stack->read_count, 7);
}

TEST_P(EvaluatorTests, AStackOfIntegersAndFloatsHasNoCommonThreshold) {
  const Plane ramp = generate_grid<double>({9, 9}, [](int x, int) { return x; });
  image = std::make_shared<MemoryImage>(std::vector{convert_to_multi_channel_image({ramp}, Depth::u8),
                                                    convert_to_multi_channel_image({ramp}, Depth::f32)});
  EXPECT_THAT([&] { evaluate_steps({"auto scope=stack"}); }, ThrowsMessage<StepError>(HasSubstr("scope=plane")));
}

TEST_P(EvaluatorTests, RegionRestrictsHistogramMaskAndValidPixelCount) {
  // Dark pores in a circular field of view, surrounded by zeros.
  const Plane field = generate_grid<double>({100, 100}, [](int x, int y) {
    return std::hypot(x - 49.5, y - 49.5) >= 50 ? 0 : x % 4 == 0 ? 150 : 200;
  });
  const StepResult step_result = evaluate_step_texts(get_backend(), convert_to_multi_channel_image({field}, Depth::u8),
                                                     {"ellipse", "auto foreground=dark"});
  EXPECT_EQ(step_result.threshold_bounds->threshold, 150);
  EXPECT_EQ(step_result.gray.get_valid_pixel_count(), uint64_t(10000 - std::ranges::count(field.cells, 0)));
  EXPECT_EQ(step_result.mask.get_pixel_count(), uint64_t(std::ranges::count(field.cells, 150)));
}

TEST_P(EvaluatorTests, RegionShapesCombineInAnyOrderAcrossChannelStep) {
  const MultiChannelImage source_image =
      convert_to_multi_channel_image({Plane({50, 10}, 1), Plane({50, 10}, 2)}, Depth::u8);
  const StepResult step_result = evaluate_step_texts(get_backend(), source_image,
                                                     {"rectangle x=5 width=2 mode=exclude", "rectangle width=10",
                                                      "channel number=2", "rectangle x=40", "threshold low=2"});
  EXPECT_EQ(step_result.mask.get_pixel_count(), 180U);
  EXPECT_THAT(evaluate_step_texts(get_backend(), source_image, {"rectangle x=70 width=5", "auto"}).note,
              testing::HasSubstr("region"));
}

TEST_P(EvaluatorTests, ClearBorderRemovesObjectsAtRegionBoundary) {
  const Plane dots =
      generate_grid<double>({40, 20}, [](int x, int y) { return y > 5 && y < 9 && x % 10 >= 4 && x % 10 < 7; });
  EXPECT_EQ(evaluate_step_texts(get_backend(), convert_to_multi_channel_image({dots}, Depth::u8),
                                {"rectangle width=25", "auto", "clear-border"})
                .mask.get_pixel_count(),
            18U);
}

LIMEN_ON_BOTH_BACKENDS(EvaluatorTests);

}  // namespace
}  // namespace limen::test
