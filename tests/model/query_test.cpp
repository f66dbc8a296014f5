// Tests of the queries that run recipe variations, on the GPU if there is one.

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/model/preview/preview_queries.hpp"
#include "app/tuning/recipe_fitting.hpp"
#include "gpu/analysis/methods.hpp"
#include "gpu/ops/operators.hpp"
#include "tests/model/session_fixture.hpp"
#include "tests/window/job_scenes.hpp"

namespace limen::gui {
namespace {

class QueryTest : public SessionTest {
 protected:
  void SetUp() override { start_session(BackendChoice::automatic); }

  void open_with_steps(const std::filesystem::path& file, std::initializer_list<std::string_view> steps) {
    session->loader.open_paths({file});
    wait_until_idle();
    set_steps(steps);
  }

  /// Calls `request_result` in each frame until the query completes, and returns a copy of its result.
  template <class Request>
  auto wait_for_result(Request request_result) {
    PreviewQueries queries(*session);
    wait_until_idle([&] {
      request_result(queries);
      queries.end_frame();
      return !queries.is_busy();
    });
    if (!request_result(queries)) throw Error(std::string(request_result(queries).error));
    return *request_result(queries).result;
  }

  /// Runs `steps` on the file, without the preview's cached results.
  StepResult run_uncached(const Steps& steps) {
    return run_steps(choose_backend(BackendChoice::automatic), get_document().file->decode_plane(0), steps);
  }

  FitResult fit_to_examples(const TrainingExamples& examples) {
    VariationRunner runner(session->compute.get_evaluator(), get_preview()->evaluation, 0);
    return fit_recipe(runner, examples, [](double) {});
  }

  TrainingExamples make_ground_truth_examples(bool (*is_positive)(int, int)) {
    const Size size = get_document().get_info().size;
    scene::write_pnm(get_path("truth.pgm"), size, 1, 255, 0,
                     [&](int x, int y, int) { return is_positive(x, y) ? 0 : 255; });
    const GroundTruth ground_truth = read_ground_truth(get_path("truth.pgm"), 0, size);
    EXPECT_TRUE(ground_truth.is_inverted) << "a black-on-white mask must be detected as inverted";
    return rasterize_examples({size}, 0, {}, &ground_truth);
  }
};

TEST_F(QueryTest, SweepPointsMatchUncachedRuns) {
  open_with_steps(scene::Nuclei::write_image(get_path("nuclei.pgm")),
                  {"gaussian sigma=1", "auto", "open", "remove-small min_area=150"});
  const ThresholdSweep sweep = wait_for_result([](PreviewQueries& queries) { return queries.request_sweep(0, 65535); });
  ASSERT_GT(sweep.points.size(), 32U);
  const double baseline_level = get_preview()->final_result.threshold_bounds->threshold;
  for (size_t i = 0; i < sweep.points.size(); i += 7) {
    Steps steps = get_document().get_steps().get_enabled_steps();
    set_parameter_value(steps[1], "offset", sweep.points[i].level - baseline_level);
    const MaskStatistics statistics = compute_mask_statistics(run_uncached(steps));
    EXPECT_EQ(sweep.points[i].statistics.object_count, statistics.object_count);
    EXPECT_EQ(sweep.points[i].statistics.area_fraction, statistics.area_fraction);
  }
  ASSERT_FALSE(sweep.stable_count_intervals.empty());
  EXPECT_EQ(sweep.stable_count_intervals[0].midpoint.statistics.object_count, uint32_t{scene::Nuclei::count});
}

TEST_F(QueryTest, SweepIsInvalidatedByLaterStepButNotByLevel) {
  open_scene({"auto", "open"});
  PreviewQueries queries(*session);
  wait_until_idle([&] { return !queries.request_sweep(0, 65535).progress; });
  set_steps({"auto offset=900", "open"});
  EXPECT_TRUE(queries.request_sweep(0, 65535).is_current);
  set_steps({"auto offset=900", "open radius=3"});
  EXPECT_FALSE(queries.request_sweep(0, 65535).is_current);
  queries.end_frame();
  queries.end_frame();
  EXPECT_FALSE(queries.is_busy()) << "a frame without a request must cancel the query";
}

TEST_F(QueryTest, SensitivityCoversBothPerturbations) {
  open_scene({"threshold low=2000"});
  get_document().perturbation = {"threshold", 400};
  const Sensitivity sensitivity =
      wait_for_result([](PreviewQueries& queries) { return queries.request_sensitivity(); });
  EXPECT_EQ(sensitivity.minimum.object_count, 3U);
  EXPECT_EQ(sensitivity.maximum.object_count, 5U);
  EXPECT_EQ(sensitivity.maximum.area_fraction,
            compute_mask_statistics(run_uncached(parse_steps({"threshold low=1600"}))).area_fraction);
  const uint64_t disc_area = get_preview()->final_result.mask.get_pixel_count() / 4;
  EXPECT_EQ(count_set_pixels(sensitivity.added_pixels), disc_area);
  EXPECT_EQ(count_set_pixels(sensitivity.removed_pixels), disc_area);
  EXPECT_TRUE(sensitivity.added_pixels.fetch_bit(scene::get_disc_x(1), scene::disc_y));
  EXPECT_TRUE(sensitivity.removed_pixels.fetch_bit(scene::get_disc_x(2), scene::disc_y));
}

TEST_F(QueryTest, EveryThresholdAcceptsPerturbationAndZeroIsIdentity) {
  open_with_steps(scene::DiskScene::write_image(get_path("balls.ppm")), {"auto"});
  Steps thresholds = parse_steps({"threshold low=70 high=125", "threshold high=90", "multi-otsu first=2 last=2",
                                  "auto foreground=dark offset=0.5", "hsv hue_low=178 hue_high=2 saturation_low=254"});
  std::ranges::copy_if(get_default_steps(), std::back_inserter(thresholds), is_threshold, get_step_family);
  for (const Step& threshold : thresholds) {
    SCOPED_TRACE(format_step(threshold));
    const StepResult baseline = run_uncached({threshold});
    const std::optional<Perturbation> perturbation = choose_perturbation(threshold, baseline);
    if (!perturbation) {
      EXPECT_EQ(format_step(threshold), "threshold low=none high=none exclude=none");
      continue;
    }
    EXPECT_EQ(run_uncached({perturb_threshold(threshold, baseline, *perturbation, 0)}).mask.get_pixel_count(),
              baseline.mask.get_pixel_count());
    for (const double factor : {-1e6, -1.0, 1.0, 1e6})
      EXPECT_NO_THROW(check_recipe(Steps{perturb_threshold(threshold, baseline, *perturbation, factor)}));
  }
}

TEST_F(QueryTest, TheGalleryRunsEveryMethodThroughTheOtherSteps) {
  open_with_steps(scene::PorousCore::write_image(get_path("core.pgm")),
                  {"ellipse x=30 y=30 width=240 height=240", "threshold high=100", "open radius=1"});
  const Gallery gallery = wait_for_result([](PreviewQueries& queries) { return queries.request_gallery(); });
  const auto local_method_count = std::ranges::count(get_default_steps(), Family::local, get_step_family);
  ASSERT_GE(gallery.size(), method_names.size() + local_method_count);
  for (const MethodResult& method : gallery) {
    SCOPED_TRACE(method.title);
    EXPECT_EQ(get_stated_foreground({&method.threshold, 1}), Foreground::dark);
    const Steps steps = insert_or_replace_step(get_document().get_steps().get_enabled_steps(), method.threshold);
    if (!method.statistics) {
      EXPECT_THROW(run_uncached(steps), StepError);
      continue;
    }
    EXPECT_EQ(method.statistics->object_count, run_uncached(steps).mask.get_label_map().count);
    EXPECT_EQ(count_set_pixels(method.mask), run_uncached(steps).mask.get_pixel_count());
  }
}

TEST_F(QueryTest, FittingSelectsLocalMethodForUnevenIllumination) {
  open_with_steps(scene::DocumentPage::write_image(get_path("page.pgm")), {"auto", "remove-small min_area=5"});
  const FitResult fit_result = fit_to_examples(make_ground_truth_examples(scene::DocumentPage::is_ink));
  ASSERT_EQ(fit_result.steps.size(), 2U);
  EXPECT_EQ(get_step_family(fit_result.steps[0]), Family::local);
  EXPECT_GT(fit_result.confusion.compute_f_measure(), 0.99);
  EXPECT_EQ(double(run_uncached(fit_result.steps).mask.get_pixel_count()),
            fit_result.confusion.true_positives + fit_result.confusion.false_positives);
}

TEST_F(QueryTest, FittingSelectsChannel) {
  // Low-contrast pores in the blue channel only; the other channels contain stripes.
  scene::write_pnm(get_path("pale.ppm"), {120, 120}, 3, 255, 4, [](int x, int y, int channel) {
    return channel < 2 ? 150 + x % 7 * 4 : scene::PorousCore::is_pore(x, y) ? 145 : 165;
  });
  open_with_steps(get_path("pale.ppm"), {"channel number=1", "auto"});
  const FitResult fit_result = fit_to_examples(make_ground_truth_examples(scene::PorousCore::is_pore));
  EXPECT_EQ(StepList(fit_result.steps).get_channel(), 3);
  EXPECT_EQ(get_stated_foreground(fit_result.steps), Foreground::dark);
  EXPECT_EQ(fit_result.confusion.compute_f_measure(), 1);
}

TEST_F(QueryTest, FittingSelectsHueAndDisablesConflictingSteps) {
  open_with_steps(scene::DiskScene::write_image(get_path("balls.ppm")), {"gaussian", "auto"});
  get_document().strokes = {{true, 0, 4, {{40, 50}, {60, 50}}}, {false, 0, 4, {{100, 50}, {280, 50}}}};
  PreviewQueries queries(*session);
  queries.start_fitting();
  wait_until_idle([&] {
    queries.begin_frame();
    queries.end_frame();
    return !queries.is_busy();
  });
  ASSERT_TRUE(queries.get_proposal());
  EXPECT_TRUE(queries.get_fit_description().starts_with("HSV range"));
  queries.apply_proposal();
  wait_until_idle();
  EXPECT_FALSE(get_document().get_steps().get_entries()[0].is_enabled);
  EXPECT_EQ(get_object_count(), 1U);
  EXPECT_EQ(queries.get_error_masks()->confusion.compute_f_measure(), 1);
}

TEST_F(QueryTest, RejectsInvalidExamples) {
  open_scene({"rectangle width=100", "auto"});
  const std::vector<Stroke> strokes{{true, 0, 4, {{40, 70}}}, {false, 0, 4, {{300, 70}, {-1e9, 1e9}}}};
  EXPECT_THROW(fit_to_examples(rasterize_examples({scene::size}, 0, std::span(strokes).first(1), nullptr)), Error);
  EXPECT_THROW(fit_to_examples(rasterize_examples({scene::size}, 1, strokes, nullptr)), Error)
      << "plane 1 has no strokes";
  EXPECT_THROW(read_ground_truth(scene::PorousCore::write_image(get_path("core.pgm")), 0, scene::size), FileError);
}

TEST(ConfusionCounts, ComputesPrecisionRecallAndFMeasure) {
  const ConfusionCounts confusion{.true_positives = 6, .false_positives = 2, .false_negatives = 4};
  EXPECT_EQ(confusion.compute_precision(), 0.75);
  EXPECT_EQ(confusion.compute_recall(), 0.6);
  EXPECT_DOUBLE_EQ(confusion.compute_f_measure(), 2 * 0.75 * 0.6 / 1.35);
}

TEST_F(QueryTest, TheTableSortsAndFindsItsRows) {
  open_scene();
  const size_t mean = size_t(Measure::mean) + 1;
  const ObjectTable table =
      wait_for_result([&](PreviewQueries& queries) { return queries.request_table({mean, true}); });
  ASSERT_EQ(table.get_row_count(), size_t{scene::disc_count});
  for (size_t row = 0; row < table.get_row_count(); ++row) {
    EXPECT_EQ(table.get_columns()[table.find_column(Measure::mean)].values[table.get_object_index(row)],
              scene::get_disc_value(scene::disc_count - 1 - int(row)));
    EXPECT_EQ(table.get_row_index(table.get_object_index(row)), row);
  }
}

TEST_F(QueryTest, SampledHuesMergeAlongShortestArc) {
  open_with_steps(scene::DiskScene::write_image(get_path("balls.ppm")), {"auto"});
  const MultiChannelImage& image = get_preview()->final_result.source;
  const Step red = sample_colour(image, 50, 50);
  const Step red_and_blue = sample_colour(image, 250, 50, &red);
  const Step open = parse_step("open radius=1");
  EXPECT_EQ(run_uncached({red, open}).mask.get_label_map().count, 1U);
  const Mask both = run_uncached({red_and_blue, open}).mask;
  EXPECT_EQ(both.get_label_map().count, 2U);
  EXPECT_FALSE(both.get_bits().fetch_bit(150, 50));

  const ColourHistogram colours =
      wait_for_result([](PreviewQueries& queries) { return queries.request_colour_histogram(); });
  const auto count_saturated_pixels = [&](int hue) {
    return std::reduce(colours.counts[hue].begin() + 40, colours.counts[hue].end());
  };
  EXPECT_GT(count_saturated_pixels(60), 500U);
  EXPECT_EQ(count_saturated_pixels(30), 0U);
}

}  // namespace
}  // namespace limen::gui
