#include <gmock/gmock.h>

#include <numbers>

#include "gpu/analysis/region_membership.hpp"
#include "gpu/core/error.hpp"
#include "gpu/eval/layer_summary.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/compute/layer_fixture.hpp"

// Derived columns, classes and named regions.
namespace limen::test {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsNan;
using testing::ThrowsMessage;

class TableColumns : public LayerFixture {
 protected:
  /// Nuclei of 100, 200 and 100 pixels. On channel 2 they have 50, 30 and 0, and their surroundings 10, 20 and 0.
  /// On channel 3 the first has spots of 4 and 2 pixels, and the second one of 1.
  static Evaluation evaluate_cells(std::vector<std::string> nucleus_steps, std::vector<std::string> spot_steps = {},
                                   std::optional<PixelSize> pixel_size = {}) {
    const Size size{100, 40};
    const MultiChannelImage image = convert_to_multi_channel_image(
        {draw_boxes(size, {{10, 10, 10, 10, 200}, {40, 10, 10, 20, 200}, {70, 10, 10, 10, 200}}),
         draw_boxes(size, {{0, 0, 30, 40, 10}, {30, 0, 30, 40, 20}, {10, 10, 10, 10, 50}, {40, 10, 10, 20, 30}}),
         draw_boxes(size, {{11, 11, 2, 2, 200}, {16, 16, 2, 1, 200}, {45, 17, 1, 1, 200}})},
        Depth::u8);
    nucleus_steps.insert(nucleus_steps.begin(), {"channel number=1", "threshold low=100"});
    spot_steps.insert(spot_steps.begin(), {"channel number=3", "threshold low=100", "assign-parent layer=nuclei"});
    return evaluate_layers(
        image,
        {{"nuclei", nucleus_steps},
         {"outer-ring", {"copy-layer layer=nuclei", "expand-labels distance=2", "subtract-layer layer=nuclei"}},
         {"spots", spot_steps},
         {"unrelated", {"channel number=1", "threshold low=100"}}},
        std::move(pixel_size));
  }

  static MeasurementColumn compute_formula(const std::string& formula, std::optional<PixelSize> pixel_size = {}) {
    return measure_layer(evaluate_cells({"derive-column name=x formula=" + formula}, {}, std::move(pixel_size)), 0, {})
        .back();
  }

  static std::vector<double> classify_nuclei(const std::string& limits, std::optional<PixelSize> pixel_size = {}) {
    return measure_table(evaluate_cells({"classify name=x " + limits}, {}, std::move(pixel_size)), 0).at("x");
  }
};

TEST_P(TableColumns, FormulasReadChildrenParentsAndSiblings) {
  EXPECT_THAT(compute_formula("mean_2 / outer_ring.mean_2").values, ElementsAre(5, 1.5, IsNan()));
  EXPECT_THAT(compute_formula("spots.area").values, ElementsAre(3, 1, IsNan()));
  EXPECT_THAT(compute_formula("spots_count + spots_area_total").values, ElementsAre(8, 2, 0));
  const Evaluation evaluation = evaluate_cells(
      {"derive-column name=twice formula=2 * area"},
      {"derive-column name=a formula=area / nuclei.twice", "derive-column name=b formula=outer_ring.mean_2"});
  EXPECT_THAT(measure_table(evaluation, 2).at("a"), ElementsAre(0.02, 0.01, 0.0025));
  EXPECT_THAT(measure_table(evaluation, 2).at("b"), ElementsAre(10, 10, 20));
}

TEST_P(TableColumns, FormulasFollowTheUsualPrecedenceAndTrackUnits) {
  for (const auto& [formula, expected] :
       std::vector<std::pair<std::string, double>>{{"1 + 2 * 3 - 4 - 8 / 4 / 2", 2},
                                                   {"-2^2", -4},
                                                   {"2**3^2 * 2", 1024},
                                                   {"(1 + 2) * -.5e1", -15},
                                                   {"MAX(sqrt(Area), 3) + min(abs(-2), log10(1e3))", 12},
                                                   {"ln(exp(pi)) * log2(2)", std::numbers::pi}}) {
    EXPECT_THAT(compute_formula(formula).values.front(), DoubleEq(expected)) << formula;
  }
  EXPECT_THAT(compute_formula("max(1, spots.area)").values, ElementsAre(3, 1, IsNan()));
  const PixelSize scale{0.5, 0.5, "µm"};
  EXPECT_EQ(compute_formula("sqrt(area) + perimeter", scale).unit, "µm");
  EXPECT_EQ(compute_formula("spots_count / area", scale).unit, "µm^-2");
  EXPECT_EQ(compute_formula("perimeter^2 / area", scale).length_exponent, 0);
  const Evaluation empty = evaluate_cells({"keep min=1e6px", "derive-column formula=perimeter^(1 + 1)"}, {}, scale);
  EXPECT_EQ(measure_layer(empty, 0, {}).back().unit, "µm²");
  EXPECT_THAT(compute_formula("ln(area)", scale).length_exponent, IsNan());
}

TEST_P(TableColumns, ErrorsNameTheFault) {
  for (const auto& [formula, message] : std::vector<std::pair<std::string, std::string>>{
           {"area /", "formula 'area /': expected a column or a number at the end"},
           {"(area", "expected ')'"},
           {"area mean_1", "expected an operator before 'mean_1'"},
           {"log(area)", "there is no function 'log'"},
           {std::string(2000, '('), "longer than 1000 bytes"},
           {"aera", "no column 'aera'; did you mean 'area'?"},
           {"mean_4", "no column 'mean_4'"},
           {"spot.area", "there is no layer 'spot'; did you mean 'spots'?"},
           {"unrelated.area", "'nuclei' and 'unrelated' are not related"},
           {"x + 1", "the column 'x' depends on itself"}}) {
    EXPECT_THAT([&] { compute_formula(formula); }, ThrowsMessage<Error>(HasSubstr(message)));
  }
  EXPECT_THAT(
      [] {
        measure_table(
            evaluate_cells({"derive-column name=a formula=spots.b"}, {"derive-column name=b formula=nuclei.a"}), 0);
      },
      ThrowsMessage<StepError>(HasSubstr("depends on itself")));
  for (const char* name : {"area", "File", "spots_count"}) {
    EXPECT_THAT([&] { measure_table(evaluate_cells({std::string("classify name=") + name}), 0); },
                ThrowsMessage<StepError>(HasSubstr("already")));
  }
  EXPECT_THAT([] { evaluate_cells({"classify name='a,b'"}); },
              ThrowsMessage<RecipeError>(HasSubstr("cannot be a column's name")));
  EXPECT_THAT([] { evaluate_cells({"classify", "open"}); }, ThrowsMessage<RecipeError>(HasSubstr("move it above")));
}

TEST_P(TableColumns, ClassesHaveInclusiveLimitsWithUnitsAndKeepAllObjects) {
  EXPECT_THAT(classify_nuclei("column=mean_2 min=30"), ElementsAre(1, 1, 0));
  EXPECT_THAT(classify_nuclei("column=mean_2 min=30 column2=area max2=100"), ElementsAre(1, 0, 0));
  EXPECT_THAT(classify_nuclei("column=spots.area max=100"), ElementsAre(1, 1, 0));
  EXPECT_THAT(classify_nuclei("column=area column2=spots.area"), ElementsAre(1, 1, 1));
  const PixelSize scale{0.1, 0.1, "µm"};
  EXPECT_THAT(classify_nuclei("column=area min=1um2 max=1000000nm2", scale), ElementsAre(1, 0, 1));
  EXPECT_THAT(classify_nuclei("column=area min=200px", scale), ElementsAre(0, 1, 0));
  EXPECT_THAT([&] { classify_nuclei("column=area min=2", scale); },
              ThrowsMessage<StepError>(HasSubstr("write 2um2 or 2px")));
  EXPECT_THAT([&] { classify_nuclei("column=mean_1 min=2um", scale); },
              ThrowsMessage<StepError>(HasSubstr("bare number")));
}

TEST_P(TableColumns, AClassLimitRecomputesNoOtherLayer) {
  Evaluator evaluator(make_fixed_backend_settings(get_backend()));
  EvaluationRequest request = evaluate_cells({"classify min=1"}).request;
  const Evaluation first = evaluator.evaluate_plane(request);
  request.recipe.layers[0].steps.back() = parse_step("classify min=150");
  const Evaluation second = evaluator.evaluate_plane(request);
  EXPECT_TRUE(second.layers[1].step_timings.back().is_cached);
  EXPECT_THAT(measure_table(second, 0).at("positive"), ElementsAre(0, 1, 0));
}

TEST_P(TableColumns, AdjacentRegionsCountAnObjectOnceAndNestedOnesEach) {
  const Plane plane =
      draw_boxes({100, 40}, {{10, 10, 10, 10, 9}, {45, 10, 10, 10, 9}, {70, 10, 10, 10, 9}, {87, 10, 10, 10, 9}});
  const Evaluation evaluation =
      evaluate_layers(convert_to_multi_channel_image({plane}, Depth::u8),
                      {{"objects",
                        {"rectangle width=50 name=left side", "rectangle x=50 width=40 name=right", "rectangle x=90",
                         "rectangle x=60 width=25 height=30 name=inner", "rectangle y=35 mode=exclude name=ignored",
                         "threshold low=5", "classify column=centroid_x min=40"}}});
  const StepResult& result = evaluation.layers[0].get_last_result();
  const MeasurementColumn column = make_region_column(result);
  std::vector<std::string> names;
  names.reserve(column.values.size());
  for (const double index : column.values) names.push_back(column.labels.at(size_t(index)));
  EXPECT_THAT(names, ElementsAre("left side", "left side", "right + inner", ""));
  const std::array columns{LayerTables(evaluation).get_rule_column(0, 0)};
  EXPECT_THAT(summarize_regions(result, columns),
              ElementsAre(FieldsAre("all", FieldsAre(3500, 400, 4), ElementsAre(FieldsAre(3, 3))),
                          FieldsAre("left side", FieldsAre(1750, 150, 2), ElementsAre(FieldsAre(1, 1))),
                          FieldsAre("right", FieldsAre(1400, 180, 1), ElementsAre(FieldsAre(1, 1))),
                          FieldsAre("inner", FieldsAre(750, 100, 1), ElementsAre(FieldsAre(1, 1)))));
}

TEST(StepText, TextParametersRoundTripWithAnyCharacters) {
  for (const char* name : {"a b", "it's \"x=1\"", "mode=exclude", "'", "größer; ##%s"}) {
    Step step = make_step("rectangle");
    set_parameter_text(step, "name", name);
    EXPECT_EQ(find_role_field(parse_step(format_step(step)), Role::name)->text, name);
  }
  EXPECT_EQ(format_step(parse_step("derive-column formula = a / b  name=c")),
            R"(derive-column name=c formula="a / b")");
  EXPECT_THAT([] { parse_step("rectangle name=\"a b"); },
              ThrowsMessage<RecipeError>(HasSubstr("closing \" is missing")));
}

LIMEN_ON_BOTH_BACKENDS(TableColumns);

}  // namespace
}  // namespace limen::test
