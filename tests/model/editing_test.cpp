#include <gtest/gtest.h>

#include <algorithm>

#include "app/model/document/camera.hpp"
#include "app/model/document/step_list.hpp"
#include "app/model/editing/slider_scale.hpp"
#include "app/model/editing/step_search.hpp"
#include "app/model/tasks/notices.hpp"
#include "gpu/analysis/methods.hpp"
#include "gpu/recipe/step_text.hpp"

namespace limen::gui {
namespace {

using StepIds = std::vector<std::string_view>;

StepIds get_step_ids(std::span<const Step> filters) {
  StepIds ids;
  for (const Step& filter : filters) ids.push_back(get_step_info(filter).id);
  return ids;
}

TEST(StepList, InsertsEveryStepAtValidIndex) {
  for (const Step& filter : get_default_steps()) {
    StepList list(std::array{parse_step("gaussian"), parse_step("auto"), parse_step("open")});
    list.add_step(filter);
    EXPECT_TRUE(std::ranges::is_sorted(list.get_enabled_steps(), {}, get_step_family)) << get_step_info(filter).id;
    EXPECT_EQ(list.get_entries().size(), creates_mask(get_step_family(filter)) ? 3U : 4U) << get_step_info(filter).id;
  }
}

TEST(StepList, NewThresholdInheritsParameters) {
  StepList list(std::array{parse_step("auto foreground=dark")});
  list.add_step(make_step("sauvola"));
  EXPECT_EQ(find_field_by_key(list.get_enabled_steps().at(0), "foreground")->format_value(), "dark");
  list.add_step(make_step("threshold"), parse_step("threshold high=80"));
  EXPECT_EQ(format_step(list.get_enabled_steps().at(0)), "threshold low=none high=80 exclude=none");
}

TEST(StepList, StepsMoveOnlyWithinTheirFamily) {
  StepList list(std::array{parse_step("auto"), parse_step("open radius=1"), parse_step("open radius=5")});
  EXPECT_FALSE(list.can_swap(0));
  EXPECT_FALSE(list.can_swap(2));
  ASSERT_TRUE(list.can_swap(1));
  list.swap_with_next(1);
  EXPECT_EQ(find_field_by_key(list.get_enabled_steps()[1], "radius")->value, 5);
}

TEST(StepList, SetChannelReplacesFirstStep) {
  StepList list(std::array{parse_step("gray"), parse_step("gaussian"), parse_step("auto")});
  list.set_channel(2);
  EXPECT_EQ(get_step_ids(list.get_enabled_steps()), (StepIds{"channel", "gaussian", "auto"}));
  EXPECT_EQ(list.get_channel(), 2);
  list.set_channel({});
  EXPECT_EQ(get_step_ids(list.get_enabled_steps()), (StepIds{"gaussian", "auto"}));
}

TEST(StepList, OmitsDisabledSteps) {
  StepList list(std::array{parse_step("gaussian"), parse_step("auto")});
  list.get_entries()[0].is_enabled = false;
  EXPECT_EQ(get_step_ids(list.get_enabled_steps()), StepIds{"auto"});
  EXPECT_EQ(list.count_enabled_before(1), 0U);
}

TEST(StepList, ClampsDraggedBoundToOtherBound) {
  Step filter = parse_step("threshold low=10 high=50");
  drag_field(filter, "low", 70);
  EXPECT_EQ(format_step(filter), "threshold low=50 high=50 exclude=none");
}

TEST(StepList, SearchIgnoresCaseAndFindsChoices) {
  EXPECT_EQ(std::ranges::count(get_step_ids(search_steps(" OTSU  automatic")), "auto"), 1);
  EXPECT_EQ(search_steps("").size(), get_default_steps().size());
  EXPECT_TRUE(search_steps("no such thing %s").empty());
}

TEST(StepList, SearchRanksNamedMethodFirstAndSetsIt) {
  for (const std::string_view name : method_names) {
    EXPECT_EQ(find_field_by_key(search_steps(name).at(0), "method")->format_value(), name);
  }
  EXPECT_EQ(find_field_by_key(search_steps("Tria").at(0), "method")->format_value(), "triangle");
  for (const Step& filter : get_default_steps()) {
    EXPECT_EQ(get_step_info(search_steps(get_step_info(filter).title).at(0)).id, get_step_info(filter).id);
  }
}

TEST(StepList, PresetPreservesChannelUnlessItHasColourRange) {
  StepList list(std::array{parse_step("channel number=3"), parse_step("gaussian"), parse_step("auto")});
  list.reset_steps(std::array{parse_step("blobs")});
  EXPECT_EQ(get_step_ids(list.get_enabled_steps()), (StepIds{"channel", "blobs"}));
  EXPECT_EQ(list.get_channel(), 3);
  list.reset_steps(std::array{parse_step("hsv")});
  EXPECT_EQ(get_step_ids(list.get_enabled_steps()), StepIds{"hsv"});
}

TEST(StepList, IgnoresChannelWithColourRange) {
  StepList list(std::array{parse_step("channel number=3"), parse_step("auto")});
  list.add_step(make_step("hsv"));
  EXPECT_EQ(get_step_ids(list.get_enabled_steps()), StepIds{"hsv"});
  list.set_channel(2);
  EXPECT_EQ(get_step_ids(list.get_enabled_steps()), StepIds{"hsv"});
}

TEST(StepList, ChangingMeasureClearsLimits) {
  Step filter = parse_step("keep measure=area min=538 max=900");
  set_field_text(filter, "measure", "area");
  EXPECT_EQ(find_field_by_key(filter, "min")->value, 538);
  set_field_text(filter, "measure", "circularity");
  EXPECT_TRUE(filter == parse_step("keep measure=circularity"));
}

TEST(NoticeList, InputErrorLastsUntilNextInputOrTimeout) {
  NoticeList notices;
  notices.add_notice(Notice::Kind::error, "Not saved");
  notices.set_input_error("first");
  notices.set_input_error("second");
  ASSERT_EQ(notices.get_notices().size(), 2U);
  EXPECT_EQ(notices.get_notices().back().text, "second");
  notices.clear_input_error();
  EXPECT_EQ(notices.get_notices().size(), 1U);
  notices.set_input_error("third");
  notices.remove_expired_notices(std::chrono::steady_clock::now() + std::chrono::minutes(1));
  ASSERT_EQ(notices.get_notices().size(), 1U);
  EXPECT_EQ(notices.get_notices().back().text, "Not saved");
}

/// Ensures that no step's parameter description yields a slider with an empty range or invalid values.
TEST(SliderScale, EveryScaleIsMonotonicAndInRange) {
  for (const SliderContext& slider_context :
       {SliderContext{{100, 4000}, {640, 480}, 3}, SliderContext{{0.001F, 0.02F, false}, {9000, 7}, 2}}) {
    for (Step filter : get_default_steps()) {
      for (const Field& field : get_step_fields(filter)) {
        if (field.type != Field::Type::integer && field.type != Field::Type::real) continue;
        SCOPED_TRACE(std::string(get_step_info(filter).id) + " " + std::string(field.param.key));
        const SliderScale scale(field, slider_context);
        for (int step = 1; step <= 50; ++step) {
          const double value = scale.convert_to_value(step / 50.0);
          EXPECT_GE(value, scale.convert_to_value((step - 1) / 50.0));
          EXPECT_NO_THROW(set_parameter_value(filter, field.param.key, value));
          EXPECT_NEAR(scale.convert_to_value(scale.convert_to_position(value)), value, std::abs(value) * 1e-6);
        }
        EXPECT_GT(scale.convert_to_value(1), scale.convert_to_value(0));
      }
    }
  }
}

TEST(SliderScale, IntensityScaleSpansImageRangeAndRounds) {
  const Field low = *find_field_by_key(make_step("threshold"), "low");
  const SliderScale integer_scale(low, {{100, 4000}});
  EXPECT_EQ(integer_scale.convert_to_value(0), 100);
  EXPECT_EQ(integer_scale.convert_to_value(0.3333), 1400);
  EXPECT_EQ(integer_scale.convert_to_value(1), 4000);
  EXPECT_DOUBLE_EQ(SliderScale(low, {{0, 1, false}}).convert_to_value(0.33333), 0.333);
  EXPECT_EQ(SliderScale(low, {{7, 7}}).convert_to_position(7), 0);
}

TEST(Camera, FitsUntilMovedAndZoomsAroundTheAnchor) {
  Camera camera;
  camera.set_sizes({4000, 1000}, {800, 600});
  EXPECT_LE(camera.convert_to_image({0, 0}).x, 0);
  EXPECT_GE(camera.convert_to_image({800, 600}).x, 4000);

  const Point before = camera.convert_to_image({200, 280});
  camera.zoom_at_anchor({200, 280}, 4);
  EXPECT_NEAR(camera.convert_to_image({200, 280}).x, before.x, 3);
  EXPECT_NEAR(camera.convert_to_image({200, 280}).y, before.y, 3);
  camera.set_sizes({4000, 1000}, {400, 300});
  EXPECT_EQ(camera.get_zoom(), 4);
}

TEST(Camera, AlignsToPixelsAtUnitZoomAndClampsPan) {
  Camera camera;
  camera.set_sizes({333, 77}, {800, 601});
  camera.set_zoom(1);
  EXPECT_EQ(camera.get_viewport().left, std::round(camera.get_viewport().left));
  camera.pan_view({1e9, -1e9});
  EXPECT_NEAR(camera.convert_to_image({400, 300}).x, 0, 1);
  EXPECT_NEAR(camera.convert_to_image({400, 300}).y, 77, 1);
}

}  // namespace
}  // namespace limen::gui
