// Runs the generated code with real OpenCV, for every supported step.

#include <algorithm>
#include <filesystem>
#include <regex>
#include <string>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include "app/base/temporary_directory.hpp"
#include "app/model/session/samples.hpp"
#include "app/recipe_io/presets.hpp"
#include "gpu/dispatch/backends.hpp"
#include "gpu/eval/evaluator.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/window/opencv_runner.hpp"

namespace limen::driver {
namespace {

class OpenCvCode : public testing::Test {
 protected:
  StepResult run_on_photo(const Steps& steps) const {
    return run_steps(get_cpu_backend(), image, steps, {0.3, 0.7, "mm"});
  }

  static Steps parse_step_list(std::initializer_list<std::string_view> texts) {
    Steps steps(texts.size());
    std::ranges::transform(texts, steps.begin(), parse_step);
    return steps;
  }

  gui::TemporaryDirectory directory;
  std::filesystem::path photo =
      std::ranges::find(gui::get_samples(), "coffee.png", &gui::Sample::file_name)->extract_file(directory.get_path());
  MultiChannelImage image = ImageFile(photo).decode_plane(0);
};

TEST_F(OpenCvCode, GivesTheSameMaskInBothLanguages) {
  const std::string_view red = "hsv hue_low=170 hue_high=9 saturation_low=150 value_low=20.5 value_high=240";
  const std::vector<Steps> recipes{
      parse_step_list({red}),
      parse_step_list(
          {"hsv hue_low=12 hue_high=20 saturation_high=170", "open radius=3", "close radius=2 shape=square"}),
      parse_step_list(
          {"rgb red_low=100 green_high=90.5 blue_low=-4", "erode radius=1", "dilate radius=70", "invert-mask"}),
      parse_step_list({red, "fill-holes max_area=30", "remove-small min_area=4", "clear-border"}),
      parse_step_list(
          {red, "objects connectivity=4", "fill-holes", "keep min=0.63mm2 max=42mm2", "drop min=2.1mm2 max=20px"}),
      parse_step_list({"hsv hue_low=11 hue_high=11", "open radius=0", "remove-debris share=0.5"}),
      parse_step_list({red, "fill-holes max_ratio=0.01"}),
      parse_step_list({"hsv hue_low=11 hue_high=13", "objects connectivity=4", "fill-holes max_ratio=0.3 max_area=9",
                       "remove-debris share=0.1", "fill-holes max_ratio=1"}),
      find_preset("colour")->recipe.layers.front().steps};
  for (const Language language : {Language::python, Language::cpp}) {
    std::vector<std::string> snippets;
    snippets.reserve(recipes.size());
    for (const Steps& steps : recipes) snippets.push_back(generate_opencv_code(language, steps, run_on_photo(steps)));
    const std::vector<MaskBytes> masks = run_opencv_snippets(language, snippets, photo);
    ASSERT_EQ(masks.size(), recipes.size());
    for (size_t i = 0; i < masks.size(); ++i) {
      const Mask expected_mask = run_on_photo(recipes[i]).mask;
      EXPECT_GT(expected_mask.get_pixel_count(), 0U) << snippets[i];
      EXPECT_TRUE(masks[i] == convert_to_mask_bytes(expected_mask.get_bits())) << snippets[i];
    }
  }
}

TEST_F(OpenCvCode, DependsOnEveryParameterOfTheStepsThatItTranslates) {
  const StepResult input = run_on_photo({});
  const auto generate_statements = [&](const Step& step) -> std::optional<std::string> {
    try {
      const std::string code =
          generate_opencv_code(Language::python, insert_or_replace_step(parse_step_list({"hsv"}), step), input);
      return std::regex_replace(code, std::regex("#.*"), "");
    } catch (const Error&) {
      return {};
    }
  };
  for (const Step& step : get_default_steps()) {
    const std::optional<std::string> default_statements = generate_statements(step);
    if (!default_statements) continue;
    for (const Field& field : get_step_fields(step)) {
      // Choices may affect only later steps, and `channel` only the intensity limits, which are unsupported.
      if (field.type == Field::Type::choice || field.param.scale == Scale::channel) continue;
      Step changed = step;
      set_parameter_value(changed, field.param.key, std::min(field.value == 7 ? 8.0 : 7.0, field.param.max));
      EXPECT_NE(generate_statements(changed), default_statements) << format_step(changed);
    }
  }
}

TEST_F(OpenCvCode, RejectsUnsupportedStepsAndPixelTypes) {
  const StepResult input = run_on_photo({});
  for (const Steps& steps :
       {parse_step_list({"hsv", "watershed"}), parse_step_list({"ellipse", "hsv"}), parse_step_list({"auto"}),
        parse_step_list({"lab"}), parse_step_list({"hsv", "keep measure=solidity min=0.5"})}) {
    EXPECT_THROW(generate_opencv_code(Language::python, steps, input), Error) << format_step(steps.back());
  }
  StepResult input_16_bit = input;
  input_16_bit.source.channels.assign(3, Image<uint16_t>::make_zeros(get_cpu_backend(), {2, 2}));
  EXPECT_THROW(generate_opencv_code(Language::cpp, parse_step_list({"hsv"}), input_16_bit), Error);
}

}  // namespace
}  // namespace limen::driver
