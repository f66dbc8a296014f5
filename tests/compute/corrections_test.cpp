#include <gmock/gmock.h>

#include <format>

#include "gpu/core/error.hpp"
#include "gpu/filters/manual/correction.hpp"
#include "tests/compute/layer_fixture.hpp"
#include "tests/compute/reference/objects.hpp"
#include "tests/compute/scenes.hpp"

// filters_test.cpp compares all edits but cuts with their reference.
namespace limen::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;
using testing::ThrowsMessage;

class ManualCorrections : public LayerFixture {
 protected:
  static std::vector<double> measure_corrected_areas(const Plane& plane, std::vector<std::string> steps,
                                                     const std::string& edits) {
    steps.push_back("corrections edits=" + edits);
    const MultiChannelImage image = convert_to_multi_channel_image({plane}, Depth::u8);
    return measure_table(evaluate_layers(image, {{"objects", steps}}), 0).at("area");
  }

  /// A bar of 40 x 10 pixels in a dim halo, and a square of 10 x 10.
  const Plane scene = draw_boxes({90, 40}, {{8, 8, 44, 14, 100}, {10, 10, 40, 10, 200}, {60, 10, 10, 10, 200}});
};

TEST_P(ManualCorrections, ACutSurvivesAChangeOfTheThreshold) {
  const std::string cut = "cut 30,2 30,30";
  EXPECT_THAT(measure_corrected_areas(scene, {"threshold low=150"}, cut), ElementsAre(200, 200, 100));
  EXPECT_THAT(measure_corrected_areas(scene, {"threshold low=50"}, cut), ElementsAre(308, 308, 100));
  EXPECT_THAT(measure_corrected_areas(scene, {"threshold low=150"}, cut + "; merge 20,15 40,15"),
              ElementsAre(400, 100));
  EXPECT_THAT(measure_corrected_areas(scene, {"threshold low=150"}, cut + "; delete 20,15"), ElementsAre(200, 100));
  EXPECT_THAT(measure_corrected_areas(scene, {"threshold low=150"}, "merge 20,15 65,15; " + cut),
              ElementsAre(300, 200));
}

TEST_P(ManualCorrections, CutsInAnyDirectionLoseNoPixelAndLeaveConnectedParts) {
  const BitGrid bits = draw_random_bits({131, 67}, 0.62, 3);
  const uint32_t count_before = evaluate_step_texts(get_backend(), bits, {}).mask.get_label_map().count;
  for (const char* line : {"-1,-1 68,68", "0,66.5 131,0.2", "-2,30.5 140,30.5", "64,-3 64,70", "5,-1 60,40 120,-1"}) {
    const std::string step = std::format("corrections edits=cut {}", line);
    const StepResult cut = evaluate_step_texts(get_backend(), bits, {step});
    EXPECT_TRUE(convert_to_bit_grid(cut.mask.get_bits()) == bits) << line;
    EXPECT_GT(cut.mask.get_label_map().count, count_before) << line;
    EXPECT_EQ(split_into_parts(cut.mask, Connectivity::eight).get_label_map().count, cut.mask.get_label_map().count)
        << line;
  }
}

TEST_P(ManualCorrections, PointsAreThoseOfTheFileWhateverTheGeometry) {
  for (const char* geometry : {"rotate angle=90", "flip", "crop x=7 y=3"})
    EXPECT_THAT(measure_corrected_areas(scene, {geometry, "threshold low=150"}, "delete 65,15"), ElementsAre(400));
}

TEST_P(ManualCorrections, OnlyEffectiveEditsOfThisPlaneAreCounted) {
  const MultiChannelImage image = convert_to_multi_channel_image({scene}, Depth::u8);
  const Evaluation evaluation =
      Evaluator(make_fixed_backend_settings(get_backend()))
          .evaluate_plane({std::make_shared<MemoryImage>(std::vector{image, image}),
                           parse_steps({"threshold low=150",
                                        "corrections edits=delete plane=1 20,15; delete plane=2 65,15; "
                                        "cut 30,2 30,15; delete 1,1"}),
                           1});
  const StepResult& result = evaluation.layers[0].get_last_result();
  EXPECT_THAT(measure_table(evaluation, 0).at("area"), ElementsAre(400));
  EXPECT_THAT(result.summary_values, ElementsAre(testing::FieldsAre("corrections", 1)));
  EXPECT_EQ(format_estimates(result.estimates), "corrections without effect: 2");
}

TEST_P(ManualCorrections, PaintOutsideTheRegionIsNotCountedAndAnEmptyResultSaysWhy) {
  const StepResult result =
      evaluate_step_texts(get_backend(), convert_to_multi_channel_image({scene}, Depth::u8),
                          {"rectangle width=55", "threshold low=150", "corrections edits=paint 80,30; delete 20,15"});
  EXPECT_THAT(result.summary_values, ElementsAre(testing::FieldsAre("corrections", 1)));
  EXPECT_THAT(result.note, HasSubstr("no object is left"));
}

TEST_P(ManualCorrections, PartsKeepTheirParentAndAPaintedObjectHasNone) {
  const Evaluation evaluation = evaluate_layers(
      convert_to_multi_channel_image({scene}, Depth::u8),
      {{"halo", {"threshold low=50"}},
       {"core",
        {"threshold low=150", "assign-parent layer=halo", "corrections edits=cut 30,2 30,30; paint radius=2 80,30"}}});
  EXPECT_THAT(measure_table(evaluation, 1).at("parent"), ElementsAre(1, 1, 2, IsNan()));
  EXPECT_THAT(measure_table(evaluation, 0).at("core_count"), ElementsAre(2, 1));
}

TEST(CorrectionText, RoundTripsAndNamesTheFaultyEdit) {
  const std::string text = "delete 1,2; paint radius=2.5 plane=3 -4,5.25 6,7";
  EXPECT_EQ(format_corrections(parse_corrections(" Delete 1, 2 ;; paint plane = 3 radius=2.5 -4,5.25  6 ,7;")), text);
  for (const auto& [edits, message] : std::vector<std::pair<std::string, std::string>>{
           {"delete 1,2; merg 1,2 3,4", "edit 2 starts with 'merg'; did you mean 'merge'?"},
           {"cut 1,2", "too few points"},
           {"delete 1,2,3", "has '1,2,3'"},
           {"delete 1e30,2", "has '1e30,2'"},
           {"erase radius=0 1,2", "has 'radius=0'"},
           {"delete plane=0 1,2", "has 'plane=0'"}}) {
    EXPECT_THAT([&] { parse_corrections(edits); }, ThrowsMessage<RecipeError>(HasSubstr(message)));
  }
}

LIMEN_ON_BOTH_BACKENDS(ManualCorrections);

}  // namespace
}  // namespace limen::test
