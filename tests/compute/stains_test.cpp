#include <gmock/gmock.h>

#include "gpu/analysis/measurements.hpp"
#include "gpu/core/error.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/compute/support.hpp"

namespace limen::test {
namespace {

class StainSeparation : public BackendTest {
 protected:
  /// Four stripes, 8 pixels wide: empty, DAB of density 0.3 over haematoxylin, haematoxylin, and DAB of density 0.8.
  static MultiChannelImage draw_slide(Depth depth, double white) {
    constexpr std::array haematoxylin{0.6511, 0.7012, 0.2905};
    constexpr std::array dab{0.2692, 0.5682, 0.7776};
    std::vector<Plane> channels;
    channels.reserve(3);
    for (size_t channel = 0; channel < 3; ++channel) {
      channels.push_back(generate_grid<double>({32, 4}, [&](int x, int) {
        const double density = std::array{0.0, 0.5, 0.7, 0.0}[x / 8] * haematoxylin[channel] +
                               std::array{0.0, 0.3, 0.0, 0.8}[x / 8] * dab[channel];
        const double value = white * std::pow(10, -density);
        return depth == Depth::f32 ? value : std::round(value);
      }));
    }
    return convert_to_multi_channel_image(channels, depth);
  }

  static std::vector<double> read_stripe_densities(const MultiChannelImage& slide, const std::string& step) {
    const Plane plane = convert_to_plane(evaluate_step_texts(get_backend(), slide, {step}).gray);
    return {plane(0, 0), plane(8, 0), plane(16, 0), plane(24, 0)};
  }

  static auto match_densities(const std::vector<double>& expected) {
    return testing::Pointwise(testing::DoubleNear(0.01), expected);
  }
};

TEST_P(StainSeparation, RecoversTheDensitiesAtEveryBitDepth) {
  for (const auto& [depth, white] :
       {std::pair(Depth::u8, 255), {Depth::u16, 4095}, {Depth::u16, 65535}, {Depth::f32, 1}, {Depth::f32, 255}}) {
    const MultiChannelImage slide = draw_slide(depth, white);
    EXPECT_THAT(read_stripe_densities(slide, "separate-stain"), match_densities({0, 0.3, 0, 0.8}));
    EXPECT_THAT(read_stripe_densities(slide, "separate-stain stain=Hematoxylin"), match_densities({0, 0.5, 0.7, 0}));
  }
}

TEST_P(StainSeparation, PickedColoursAndVectorsReplaceTheStandardOnes) {
  const MultiChannelImage slide = draw_slide(Depth::u16, 200 * 257);
  EXPECT_THAT(read_stripe_densities(slide,
                                    "separate-stain stain=other stain_colour=70, 64.6, 125.2 "
                                    "counterstain_colour=od:0.27,0.57,0.78 background_colour=200,200,200"),
              match_densities({0, 0.5, 0.7, 0}));
}

TEST_P(StainSeparation, LimitsAndTheTableReadTheStain) {
  const StepResult result = evaluate_step_texts(get_backend(), draw_slide(Depth::u8, 255),
                                                {"separate-stain", "threshold low=0.2", "keep measure=mean min=0.5"});
  const std::vector<MeasurementColumn> columns = measure_objects(result, std::array{Measure::mean});
  ASSERT_EQ(columns.size(), 4U);
  EXPECT_THAT(columns[0].values, testing::ElementsAre(155));
  EXPECT_EQ(columns[3].name, "mean_dab");
  EXPECT_THAT(columns[3].values, match_densities({0.8}));
}

TEST_P(StainSeparation, CopiedObjectsAreMeasuredOnTheStainOfTheirLayer) {
  const Recipe recipe(
      std::vector<Layer>{{"nuclei", parse_steps({"separate-stain stain=haematoxylin", "threshold low=0.2"})},
                         {"dab", parse_steps({"separate-stain", "copy-layer layer=nuclei"})},
                         {"copy", parse_steps({"copy-layer layer=dab"})}});
  const Evaluation evaluation = Evaluator(make_fixed_backend_settings(get_backend()))
                                    .evaluate_plane({make_memory_image(draw_slide(Depth::u8, 255)), recipe});
  for (const size_t layer_index : {1, 2}) {
    const MeasurementColumn column =
        measure_objects(evaluation.layers[layer_index].get_last_result(), std::array{Measure::mean}).back();
    EXPECT_EQ(column.name, "mean_dab");
    EXPECT_THAT(column.values, match_densities({0.15}));
  }
}

TEST_P(StainSeparation, InvalidInputNamesItsCause) {
  const auto expect_error = [](const MultiChannelImage& image, const std::string& parameters, const char* message) {
    EXPECT_THAT([&] { evaluate_step_texts(get_backend(), image, {"separate-stain " + parameters}); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(message)));
  };
  expect_error(convert_to_multi_channel_image({Plane({4, 4}, 9)}, Depth::u8), "", "needs an RGB image");
  const MultiChannelImage slide = draw_slide(Depth::u8, 255);
  expect_error(slide, "counterstain=dab", "collinear");
  expect_error(slide, "stain_colour=od:0.1,0.2,0.3 counterstain_colour=od:0.3,0.6,0.9", "collinear");
  expect_error(slide, "stain_colour=150,100,60 counterstain_colour=151,100,61", "collinear");
  expect_error(slide, "stain=other", "needs stain_colour");
  expect_error(slide, "stain_colour=brown", "stain_colour=brown is not a colour");
  expect_error(slide, "stain_colour=300,0,0", "from 0 to 255");
  expect_error(slide, "stain_colour=0.27,0.57,0.78", "write od:0.27,0.57,0.78");
  expect_error(slide, "stain_colour=od:0,0,0", "is not a vector");
  expect_error(slide, "stain_colour=250,250,250 background_colour=240,240,240", "is not darker");
  expect_error(slide, "background_colour=0,255,255", "component of 1 or less");
}

LIMEN_ON_BOTH_BACKENDS(StainSeparation);

}  // namespace
}  // namespace limen::test
