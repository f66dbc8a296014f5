#include "app/recipe_io/recipe_file.hpp"

#include "gpu/recipe/fields.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/io/support/files.hpp"

namespace limen::test {
namespace {

std::string get_recipe_parse_error(std::string_view json) {
  try {
    parse_recipe(json);
    return "none";
  } catch (const RecipeError& error) {
    return error.what();
  }
}

std::string make_recipe_json(const std::string& steps) {
  return "{\"limen_recipe\": 1,\n\"steps\": [\n" + steps + "\n]}";
}

using Recipes = FileTest;

TEST_F(Recipes, EveryStepRoundTrips) {
  Steps steps(get_default_steps().begin(), get_default_steps().end());
  steps.push_back(parse_step("threshold low=0.1 high=1e30"));
  steps.push_back(parse_step("polygon points=0,0;10.5,0;3,-8"));
  write_recipe(get_test_path("all"), steps);
  // Sizes are serialized with an explicit unit.
  std::ranges::transform(steps, steps.begin(), add_pixel_units);
  EXPECT_TRUE(is_recipe_file(get_test_path("all")));
  EXPECT_TRUE(read_recipe(get_test_path("all")) == steps);
  EXPECT_TRUE(parse_recipe(format_recipe({})) == Recipe());
}

TEST_F(Recipes, WritesVersionOneWithOneStepPerLine) {
  const std::vector steps{parse_step("gaussian sigma=1.5"), parse_step("threshold low=400")};
  EXPECT_EQ(format_recipe(steps), R"({
  "limen_recipe": 1,
  "steps": [
    {"step": "gaussian", "sigma": 1.5},
    {"step": "threshold", "low": 400, "high": "none", "exclude": "none"}
  ]
}
)");
}

TEST_F(Recipes, AcceptsBomCommentsCrLfAndMixedCase) {
  const Steps steps =
      parse_recipe(
          "\xEF\xBB\xBF// For pages\r\n{\"STEPS\": [\r\n{\"Radius\": \"15\", /* wide */ \"Step\": \"Sauvola\",\r\n"
          "\"range\": null, \"foreground\": \"DARK\"}], \"Limen_Recipe\": 1.0}\r\n")
          .layers.front()
          .steps;
  ASSERT_EQ(steps.size(), 1);
  EXPECT_TRUE(steps[0] == parse_step("sauvola radius=15 foreground=dark"));
}

TEST_F(Recipes, ErrorsIncludeLineAndStepNumber) {
  const std::string first = "{\"step\": \"gaussian\"},\n";
  EXPECT_THAT(get_recipe_parse_error(make_recipe_json(first + R"({"step": "sauvolla"})")),
              HasSubstr("line 4, step 2: there is no step 'sauvolla'"));
  EXPECT_THAT(get_recipe_parse_error(make_recipe_json(first + "{\"step\": \"open\",\n\"radios\": 1}")),
              HasSubstr("line 5, step 2: open has no parameter 'radios'"));
  EXPECT_THAT(get_recipe_parse_error(make_recipe_json(R"({"step": "open", "radius": 1.5})")),
              HasSubstr("line 3, step 1: open: radius=1.5"));
  EXPECT_THAT(get_recipe_parse_error(make_recipe_json(R"({"step": "open", "radius": 1, "Radius": 2})")),
              HasSubstr("\"Radius\" is given twice"));
  EXPECT_THAT(get_recipe_parse_error(make_recipe_json(R"({"sigma": 2})")),
              HasSubstr("line 3, step 1: a step needs its name"));
  EXPECT_THAT(get_recipe_parse_error(make_recipe_json(first)), HasSubstr("line 5: not valid JSON: unexpected ']'"));
  EXPECT_THAT(get_recipe_parse_error(make_recipe_json(std::string(100'000, '['))), HasSubstr("line 3: "));
  EXPECT_THAT(get_recipe_parse_error(R"({"limen_recipe": 3, "steps": []})"),
              HasSubstr("reads versions 1 and 2 of recipes, not 3"));
  EXPECT_THAT(get_recipe_parse_error(R"({"limen_recipe": 1, "stpes": []})"), HasSubstr("\"stpes\" is not known"));
  EXPECT_THAT(get_recipe_parse_error("[]"), HasSubstr("\"limen_recipe\" is missing"));
  EXPECT_THAT([&] { read_recipe(write_test_file("r.json", "")); },
              ::testing::ThrowsMessage<FileError>(HasSubstr("r.json: line 1")));
}

TEST_F(Recipes, NamedLayersAreWrittenAsVersionTwo) {
  const Recipe recipe(std::vector<Layer>{{"nuclei", {parse_step("gaussian sigma=1.5")}}, {"細胞", {}}});
  EXPECT_EQ(format_recipe(recipe), R"({
  "limen_recipe": 2,
  "layers": [
    {"name": "nuclei", "steps": [
      {"step": "gaussian", "sigma": 1.5}
    ]},
    {"name": "\u7d30\u80de", "steps": [
    ]}
  ]
}
)");
  EXPECT_TRUE(parse_recipe(format_recipe(recipe)) == recipe);
  const Recipe one_named_layer(std::vector{recipe.layers.front()});
  EXPECT_TRUE(parse_recipe(format_recipe(one_named_layer)) == one_named_layer);
}

TEST_F(Recipes, VersionOneIsOneLayerAndOnlyItsStepsAreMigrated) {
  const std::string steps = R"("steps": [{"step": "auto"}, {"step": "keep", "min": 30}])";
  const Recipe first = parse_recipe(R"({"limen_recipe": 1, )" + steps + "}");
  ASSERT_EQ(first.layers.size(), 1);
  EXPECT_EQ(first.layers[0].name, default_layer_name);
  EXPECT_TRUE(first.layers[0].steps.at(1) == parse_step("keep min=30native"));
  const Recipe second = parse_recipe(R"({"Layers": [{)" + steps + R"(, "NAME": "a"}], "limen_recipe": "2"})");
  EXPECT_TRUE(second.layers.at(0).steps.at(1) == parse_step("keep min=30"));
}

TEST_F(Recipes, ErrorsInVersionTwoNameTheLayerAndStep) {
  const auto get_error = [](const std::string& second_layer) {
    return get_recipe_parse_error(
        "{\"limen_recipe\": 2, \"layers\": [\n{\"name\": \"a\", \"steps\": [{\"step\": \"auto\"}]},\n" + second_layer +
        "]}");
  };
  EXPECT_THAT(get_error("{\"steps\": [{\"step\": \"auto\"},\n{\"step\": \"open\", \"radios\": 1}], \"name\": \"b\"}"),
              HasSubstr("line 4, layer 'b', step 2: open has no parameter 'radios'"));
  EXPECT_THAT(get_error(R"({"name": "b", "steps": [{"step": "open", "radius": 1, "Radius": 2}]})"),
              HasSubstr("line 3, layer 'b', step 1: \"Radius\" is given twice"));
  EXPECT_THAT(get_error(R"({"steps": []})"), HasSubstr("line 3, layer 2: a layer needs its name"));
  EXPECT_THAT(get_error("7"), HasSubstr("layer 2: a layer needs its name"));
  EXPECT_THAT(get_error(R"({"name": "b"})"), HasSubstr("line 3, layer 'b': \"steps\" must be a list"));
  EXPECT_THAT(get_error(R"({"name": "b", "stpes": []})"), HasSubstr("layer 'b': \"stpes\" is not known"));
  EXPECT_THAT(get_error(R"({"name": "../b", "steps": []})"), HasSubstr("'../b' cannot be a layer's name"));
  EXPECT_THAT(get_error(R"({"name": "A", "steps": []})"), HasSubstr("have the same name"));
  EXPECT_THAT(get_error(std::string(100'000, '[')), HasSubstr("line 3: "));
  EXPECT_THAT(get_recipe_parse_error(R"({"limen_recipe": 2, "layers": []})"), HasSubstr("has 0 layers"));
  EXPECT_THAT(get_recipe_parse_error(R"({"limen_recipe": 2, "steps": []})"), HasSubstr("steps belong to a layer"));
  EXPECT_THAT(get_recipe_parse_error(R"({"limen_recipe": 1, "layers": []})"), HasSubstr("needs \"limen_recipe\": 2"));
}

TEST_F(Recipes, ImagesAreNotDetectedAsRecipes) {
  EXPECT_FALSE(is_recipe_file(write_test_file("a.pgm", "P2 1 1 255 0")));
  EXPECT_FALSE(is_recipe_file(get_test_path("")));
}

}  // namespace
}  // namespace limen::test
