#include <format>
#include <map>

#include "gpu/filters/filter.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/compute/reference/reference.hpp"
#include "tests/compute/scenes.hpp"

// Tests every step type on every pixel type and backend, at edge-case image sizes.
namespace limen::test {
namespace {

struct ParameterSet {
  /// `{0}` and `{1}` are placeholders for a low and a high value of the image.
  std::string parameters;
  /// Skips larger images, because the reference is slow for some parameters.
  size_t max_area = 1 << 30;
};

const std::vector<ParameterSet> morphology_sets{
    {"radius=0"},        {"radius=1 shape=square"},       {"radius=7"}, {"radius=40", 5000}, {"radius=64", 5000},
    {"radius=70", 5000}, {"radius=70 shape=square", 5000}};
const std::vector<ParameterSet> background_sets{{"radius=1"}, {"radius=8 foreground=dark"}, {"radius=1000", 200}};
const std::vector<ParameterSet> offset_sets{{"radius=1 offset=0"}, {"radius=9 offset={0} foreground=dark"}};
const std::vector<ParameterSet> box_sets{{"x=2.3 y=-4.1 width=70.4 height=20.7"},
                                         {"x=0.6 y=1.2 width=9.1 height=7.7 mode=exclude"}};
const std::vector<ParameterSet> ranges_sets{
    {"min=5 max=90"}, {"measure=solidity max=0.8001"}, {"measure=maximum min={1} channel=2"}};
const std::map<std::string_view, std::vector<ParameterSet>> parameter_sets_by_step{
    {"rotate", {{"angle=-90"}, {"angle=180"}, {"angle=7.5", 8680}, {"angle=-131 interpolation=nearest", 1100}}},
    {"flip", {{"direction=vertical"}}},
    {"crop", {{"width=70 height=2"}}},
    {"rectangle", box_sets},
    {"ellipse", box_sets},
    {"polygon", {{"points=-3.1,2.2;140.3,9.7;20.9,60.1"}, {"points=1.1,1.3;29.7,30.2;30.1,0.7;0.2,31.9 mode=exclude"}}},
    {"channel", {{"number=3"}}},
    {"gray", {{"red=-1 green=2 blue=-1"}, {"red=0.5 green=0 blue=0.5"}}},
    {"separate-stain",
     {{"stain=haematoxylin"},
      {"stain=eosin white={1}"},
      {"stain=haematoxylin counterstain=dab"},
      {"stain_colour=170,40,60 counterstain_colour=200,190,70 background_colour=240,235,250"}}},
    {"gaussian", {{"sigma=0"}, {"sigma=0.3"}, {"sigma=1.3"}, {"sigma=11"}, {"sigma=100", 10000}}},
    {"median",
     {{"radius=2"},
      {"radius=3"},
      {"radius=7", 10000},
      {"radius=15", 1100},
      {"radius=16", 1100},
      {"radius=31", 200},
      {"radius=32", 200},
      {"radius=60", 200}}},
    {"top-hat", background_sets},
    {"subtract-background", background_sets},
    {"divide-background", background_sets},
    {"dog", {{"narrow=0 wide=2.5"}}},
    {"clahe", {{"tiles=1 clip=256", 10000}, {"tiles=3 clip=1.5", 10000}}},
    {"gamma", {{"gamma=2.2"}}},
    {"threshold",
     {{"low={0}"}, {"high={1}"}, {"low={0} high={1}"}, {"low=-5.5 high=1e9"}, {"low=70000"}, {"low=7.2 high=7.8"}}},
    {"auto", {{"foreground=dark offset=-2.5"}}},
    {"pores", {{"exclude=none"}, {"exclude=none offset=3"}}},
    {"multi-otsu", {{"first=2 last=2", 2000}, {"classes=2 last=1"}}},
    {"hysteresis", {{"low={0} high={1}"}, {"low={0} high={1} foreground=dark"}, {"exclude=none", 1100}}},
    {"local-mean", offset_sets},
    {"local-gaussian", offset_sets},
    {"local-median", {{"radius=1 offset=0.3"}, {"radius=4 foreground=dark"}}},
    {"mid-gray", offset_sets},
    {"bernsen", {{"radius=2 contrast={0} foreground=dark"}}},
    {"niblack", {{"radius=3 k=-0.4 contrast=0 foreground=dark"}}},
    {"sauvola",
     {{"radius=1 k=-0.3"},
      {"radius=7 range={1} foreground=dark"},
      {"radius=128"},
      {"radius=129", 10000},
      {"radius=1000", 1100}}},
    {"wolf", {{"radius=4 k=0.2 contrast=0 foreground=dark"}}},
    {"nick", {{"radius=2 k=-0.1 foreground=dark"}}},
    {"phansalkar", {{"radius=5 p=3 q=4 white={1}"}}},
    {"su", {{"radius=3 edges=4 foreground=dark"}}},
    {"isauvola", {{"radius=6 foreground=dark"}}},
    {"rgb", {{"red_low={0} green_high={1} blue_low={0} blue_high={1}"}}},
    {"hsv",
     {{"hue_low=20 hue_high=100 value_low={0}"},
      {"darkest=0.41"},
      {"hue_low=160 hue_high=15 saturation_low=60 saturation_high=220"}}},
    {"lab", {{"l_low=20 l_high=70 a_low=-10 b_high=30"}, {"a_high=5 b_low=-20 white={1}"}}},
    {"blobs", {{"diameter=9 edge=0.6 faintest=0"}, {"diameter=50 foreground=dark"}}},
    {"spots", {{"prominence=2 diameter=3 edge=0.2"}, {"prominence=2.5 diameter=11 noise=0 foreground=dark"}}},
    {"ink", {{"stroke=3 sharpness=0.5 foreground=bright"}, {"stroke=12 weight=0 sharpness=0.8 foreground=dark"}}},
    {"split", {{"depth=0.02 brightness=1.5"}, {"depth=0.013 brightness=0"}}},
    {"remove-debris", {{"share=0.7"}}},
    {"erode", morphology_sets},
    {"dilate", morphology_sets},
    {"open", morphology_sets},
    {"close", morphology_sets},
    {"fill-holes", {{"max_area=3"}, {"max_ratio=0.03"}}},
    {"remove-small", {{"min_area=2"}}},
    {"watershed", {{"depth=0"}, {"depth=0.5"}, {"depth=3"}}},
    {"keep", ranges_sets},
    {"drop", ranges_sets},
    {"objects", {{"connectivity=4"}}},
    {"corrections",
     {{"edits=delete 0.3,0.6 120.2,50.1"},
      {"edits=merge 2.2,0.4 90.3,30.7 20.1,60.3; erase radius=4.3 20.2,9.1 70.4,1.3"},
      {"edits=paint radius=6.2 30.3,1.4 66.1,20.3; paint radius=1.2 -5.1,3.3 400.2,1.1; delete plane=2 0,0 99,99"}}},
    {"grow-cells", {{"distance=3"}, {"method=signal"}, {"method=signal boundaries=bright distance=7.5"}}},
    {"expand-labels", {{"distance=0"}, {"distance=1.5"}, {"distance=37", 5000}}},
};

/// The parameter sets for the step `id`, including its defaults.
std::vector<ParameterSet> get_parameter_sets(std::string_view id) {
  const bool is_slow = id == "multi-otsu" || id == "local-median" || id == "clahe";
  std::vector<ParameterSet> parameter_sets =
      parameter_sets_by_step.contains(id) ? parameter_sets_by_step.at(id) : std::vector<ParameterSet>{};
  // By default `pores` estimates the outline and `hysteresis` the noise, which sample_test.cpp checks.
  if (id != "polygon" && id != "pores" && id != "hysteresis")
    parameter_sets.push_back(is_slow ? ParameterSet{"", 1100} : ParameterSet{});
  return parameter_sets;
}

constexpr std::array<Size, 11> sizes{
    {{1, 1}, {1, 37}, {37, 1}, {31, 33}, {33, 31}, {64, 3}, {65, 2}, {3, 523}, {131, 67}, {4339, 2}, {269, 263}}};

struct StepTestCase {
  std::string description;
  Depth depth;
  std::vector<Plane> channels;
  /// The step under test is the last.
  std::vector<std::string> steps;
  /// The step of the layer "source", if the filter names a layer.
  std::string source_step = {};
};

Evaluation evaluate_case(Backend& backend, const StepTestCase& test_case) {
  Recipe recipe = parse_steps(test_case.steps);
  if (!test_case.source_step.empty())
    recipe.layers.insert(recipe.layers.begin(), {"source", {parse_step(test_case.source_step)}});
  return Evaluator(make_fixed_backend_settings(backend))
      .evaluate_plane({make_memory_image(convert_to_multi_channel_image(test_case.channels, test_case.depth)), recipe});
}

void for_each_case(const Step& filter, auto&& run_case) {
  const Family family = get_step_family(filter);
  const int channel_count = family == Family::channel || family == Family::colour ? 3
                            : family == Family::objects                           ? 2
                                                                                  : 1;
  unsigned seed = 0;
  for (const ParameterSet& parameter_set : get_parameter_sets(get_step_info(filter).id)) {
    for (const Size size : sizes) {
      if (size.get_area() > parameter_set.max_area) continue;
      // Across the sizes, each depth is combined with each scene type, with and without invalid pixels.
      for (const Depth depth : depths) {
        const bool is_noise = ++seed % 4 >= 2;
        const bool has_gaps = seed % 2 == 1;
        StepTestCase test_case{"", depth, {}, {}};
        for (int channel = 0; channel < channel_count; ++channel) {
          const Plane plane = (is_noise ? draw_uniform_noise : draw_blob_plane)(size, depth, seed + 1000 * channel);
          test_case.channels.push_back(has_gaps ? add_invalid_pixels(plane, seed) : plane);
        }
        const double white = depth == Depth::u8    ? 250
                             : is_noise            ? (depth == Depth::u16 ? 65000 : 1000)
                             : depth == Depth::u16 ? 4000
                                                   : 1;
        if (family >= Family::mask) test_case.steps.push_back(std::format("threshold low={}", 0.4 * white));
        const double low = 0.2 * white;
        const double high = 0.7 * white;
        test_case.steps.push_back(std::string(get_step_info(filter).id) + " " +
                                  std::vformat(parameter_set.parameters, std::make_format_args(low, high)));
        if (find_role_field(filter, Role::layer)) {
          test_case.steps.back() += " layer=source";
          test_case.source_step = std::format("threshold low={} high={}", 0.5 * white, high);
        }
        test_case.description = std::format("'{}' on {} x {}, depth {}, seed {}", test_case.steps.back(), size.width,
                                            size.height, int(depth), seed);
        run_case(test_case);
      }
    }
  }
}

void expect_planes_near(const Plane& actual, const Plane& expected, double tolerance) {
  ASSERT_EQ(actual.size, expected.size);
  for (size_t i = 0; i < actual.cells.size(); ++i) {
    ASSERT_EQ(std::isnan(actual.cells[i]), std::isnan(expected.cells[i])) << "validity of pixel " << i;
    if (std::isnan(expected.cells[i])) continue;
    ASSERT_NEAR(actual.cells[i], expected.cells[i], tolerance) << "pixel " << i;
  }
}

class EveryFilter : public testing::TestWithParam<std::tuple<std::string, size_t>> {
 protected:
  void SetUp() override {
    if (!get_backend()) GTEST_SKIP() << get_cuda_status().detail;
  }
  static Backend* get_backend() { return find_backend(std::get<0>(GetParam())); }
  static const Step& get_step() { return get_default_steps()[std::get<1>(GetParam())]; }
};

TEST_P(EveryFilter, MatchesReference) {
  size_t determinate_count = 0;
  size_t ambiguous_count = 0;
  size_t selected_count = 0;
  size_t mismatch_count = 0;
  for_each_case(get_step(), [&](const StepTestCase& test_case) {
    SCOPED_TRACE(test_case.description);
    const Evaluation evaluation = evaluate_case(*get_backend(), test_case);
    const Steps& steps = evaluation.request.recipe.layers.back().steps;
    const std::vector<StepResult>& step_results = evaluation.layers.back().results;
    const StepResult& before = step_results[steps.size() - 1];
    ReferenceInput input{test_case.depth, test_case.channels, convert_to_plane(before.gray),
                         before.mask ? convert_to_bit_grid(before.mask.get_bits()) : BitGrid(), before};
    if (!test_case.source_step.empty())
      input.layer_labels = convert_to_label_grid(evaluation.layers[0].get_last_result().mask.make_label_image());
    const ReferenceOutput expected =
        std::visit([&](const auto& concrete) { return compute_reference(concrete, input); }, steps.back().get_filter());
    if (expected.gray)
      return expect_planes_near(convert_to_plane(step_results.back().gray), *expected.gray, expected.tolerance);
    if (expected.labels) {
      ASSERT_TRUE(convert_to_label_grid(step_results.back().mask.make_label_image()) == expected.labels);
      return;
    }

    const BitGrid actual = convert_to_bit_grid(step_results.back().mask.get_bits());
    for (size_t i = 0; i < actual.cells.size(); ++i) {
      const bool is_ambiguous = expected.mask->cells[i] == ambiguous_pixel;
      ++(is_ambiguous ? ambiguous_count : determinate_count);
      const bool is_mismatch = !is_ambiguous && actual.cells[i] != expected.mask->cells[i];
      selected_count += actual.cells[i];
      mismatch_count += is_mismatch ? 1 : 0;
      ASSERT_TRUE(expected.allows_mismatches || !is_mismatch) << "pixel " << i << " is " << int(actual.cells[i]);
    }
  });
  EXPECT_LE(ambiguous_count, determinate_count / 20);
  EXPECT_LE(mismatch_count, selected_count / 500) << "of " << selected_count;
  EXPECT_EQ(selected_count > 0, determinate_count > 0);
}

using EveryFilterOnCuda = EveryFilter;

TEST_P(EveryFilterOnCuda, IsBitIdenticalToCpu) {
  for_each_case(get_step(), [&](const StepTestCase& test_case) {
    SCOPED_TRACE(test_case.description);
    const StepResult on_cuda = evaluate_case(*get_backend(), test_case).layers.back().get_last_result();
    const StepResult on_cpu = evaluate_case(get_cpu_backend(), test_case).layers.back().get_last_result();
    expect_planes_near(convert_to_plane(on_cuda.gray), convert_to_plane(on_cpu.gray), 0);
    if (!on_cpu.mask) return;
    EXPECT_TRUE(convert_to_label_grid(on_cuda.mask.make_label_image()) ==
                convert_to_label_grid(on_cpu.mask.make_label_image()));
  });
}

std::string format_test_name(const testing::TestParamInfo<EveryFilter::ParamType>& test) {
  std::string name =
      std::get<0>(test.param) + "_" + std::string(get_step_info(get_default_steps()[std::get<1>(test.param)]).id);
  std::ranges::replace(name, '-', '_');
  return name;
}

const auto filter_indices = testing::Range(size_t{0}, std::variant_size_v<AnyFilter::variant>);
INSTANTIATE_TEST_SUITE_P(On, EveryFilter, testing::Combine(testing::Values("cpu", "cuda"), filter_indices),
                         format_test_name);
INSTANTIATE_TEST_SUITE_P(On, EveryFilterOnCuda, testing::Combine(testing::Values("cuda"), filter_indices),
                         format_test_name);

}  // namespace
}  // namespace limen::test
