#include "gpu/recipe/step_text.hpp"

#include <gmock/gmock.h>

#include "gpu/core/error.hpp"
#include "gpu/recipe/fields.hpp"
#include "tests/compute/support.hpp"

namespace limen::test {
namespace {

std::string get_recipe_error_message(const std::vector<std::string>& steps) {
  try {
    check_recipe(parse_steps(steps));
  } catch (const RecipeError& error) {
    return error.what();
  }
  return "no error";
}

TEST(StepText, EveryStepRoundTripsAtParameterBounds) {
  for (const Step& default_step : get_default_steps()) {
    EXPECT_TRUE(parse_step(format_step(default_step)) == default_step) << format_step(default_step);
    for (const Field& field : get_step_fields(default_step)) {
      if (field.type == Field::Type::points || field.type == Field::Type::text) continue;
      for (const double bound : {field.param.min, field.param.max}) {
        Step changed = default_step;
        set_parameter_value(changed, field.param.key, bound);
        EXPECT_TRUE(parse_step(format_step(changed)) == changed) << format_step(changed);
        EXPECT_EQ(changed == default_step, field.value == bound) << format_step(changed);
      }
    }
  }
}

TEST(StepText, IgnoresCaseAndWhitespace) {
  EXPECT_TRUE(parse_step("  Auto  METHOD = Max_Entropy\toffset=+2.50 ") ==
              parse_step("auto method=max-entropy offset=2.5"));
  EXPECT_EQ(format_step(parse_step("polygon points=1, 2; 3.5, 4; -5,6; mode=Exclude")),
            "polygon points=1,2;3.5,4;-5,6 mode=exclude");
}

TEST(StepText, ErrorMessagesSuggestCorrection) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"gausian"}, "did you mean 'gaussian'?"},
      {{"otsu"}, "write 'auto method=otsu'"},
      {{"gaussian sigam=2"}, "no parameter 'sigam'; did you mean 'sigma'?"},
      {{"gaussian 2"}, "'2' has no value; write key=value"},
      {{"gaussian sigma=1,5"}, "write decimals with a point"},
      {{"gaussian sigma=nan"}, "is not a number"},
      {{"gaussian sigma=1 SIGMA=2"}, "given twice"},
      {{"sauvola radius=0"}, "radius=0 is out of range; use 1 to 1000"},
      {{"sauvola radius=2.5"}, "is not a whole number"},
      {{"auto method=otzu"}, "did you mean 'otsu'?"},
      {{"threshold low=9 high=3"}, "swap them"},
      {{"multi-otsu classes=3 first=4"}, "keep first <= last <= classes"},
      {{"polygon points=1,2;3"}, "bad corner '3'"},
      {{"polygon points=1,2;3,4"}, "at least three corners"},
      {{"open"}, "step 1, 'open', needs a mask; put a threshold"},
      {{"auto", "gaussian"}, "move it above 'auto'"},
      {{"auto", "sauvola"}, "second threshold"},
      {{"gaussian", "ellipse"}, "'gaussian'; move it above"},
      {{"median", "channel"}, "would discard the work of 'median'"},
      {{"gaussian", "hsv"}, "'gaussian' would have no effect"},
  };
  for (const auto& [steps, expected_message] : cases)
    EXPECT_THAT(get_recipe_error_message(steps), testing::HasSubstr(expected_message));
}

}  // namespace
}  // namespace limen::test
