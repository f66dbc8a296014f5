#include "gpu/recipe/step_text.hpp"
#include "tests/compute/scenes.hpp"

// What steps report about themselves: the values of their automatic parameters, and a local threshold's surface.
namespace limen::test {
namespace {

class StepReports : public BackendTest {
 protected:
  StepResult run_step(const Step& step) const {
    Steps steps = get_step_family(step) >= Family::mask ? parse_steps({"channel number=2", "auto"}) : Steps();
    steps.push_back(step);
    return run_steps(get_backend(), image, steps);
  }

  Plane plane = add_invalid_pixels(draw_blob_plane({131, 97}, Depth::u8, 1), 2);
  MultiChannelImage image = convert_to_multi_channel_image({plane, plane, plane}, Depth::u8);
};

TEST_P(StepReports, EveryAutomaticParameterReportsAValueThatGivesTheSameResult) {
  int parameter_count = 0;
  for (const Step& step : get_default_steps()) {
    std::vector<Field> fields = get_step_fields(step);
    std::erase_if(fields, [](const Field& field) { return !field.is_optional || field.param.unset_keyword != "auto"; });
    if (fields.empty()) continue;
    Step automatic = step;
    for (const Field& field : fields) set_parameter_value(automatic, field.param.key, {});
    SCOPED_TRACE(format_step(automatic));
    const StepResult result = run_step(automatic);
    Step fixed = automatic;
    for (const Field& field : fields) {
      const auto resolved = std::ranges::find(result.resolved_values, field.param.key, &ResolvedValue::key);
      ASSERT_NE(resolved, result.resolved_values.end()) << field.param.key;
      set_parameter_value(fixed, field.param.key, resolved->value);
      ++parameter_count;
    }
    if (!result.mask) continue;
    EXPECT_TRUE(convert_to_bit_grid(run_step(fixed).mask.get_bits()) == convert_to_bit_grid(result.mask.get_bits()));
  }
  EXPECT_GT(parameter_count, 30);
}

TEST_P(StepReports, EveryLocalThresholdSelectsThePixelsBeyondItsSurface) {
  for (const Step& step : get_default_steps()) {
    if (get_step_family(step) != Family::local) continue;
    for (const Foreground side : {Foreground::bright, Foreground::dark}) {
      const Step threshold = *select_step_foreground(step, side);
      const StepResult result = run_step(threshold);
      const Plane values = convert_to_plane(result.gray);
      const Plane levels = convert_to_plane(result.compute_surface());
      const BitGrid mask = convert_to_bit_grid(result.mask.get_bits());
      size_t mismatch_count = 0;
      for (size_t i = 0; i < mask.cells.size(); ++i) {
        const bool is_beyond =
            side == Foreground::bright ? values.cells[i] > levels.cells[i] : values.cells[i] <= levels.cells[i];
        mismatch_count += is_beyond != bool(mask.cells[i]);
      }
      // These compare blurred values with the surface, or drop whole marks afterwards.
      const std::string_view id = get_step_info(step).id;
      const bool is_compound = id == "blobs" || id == "ink" || id == "isauvola" || id == "spots";
      EXPECT_LE(mismatch_count, is_compound ? mask.cells.size() / 10 : 0) << format_step(threshold);
    }
  }
}

LIMEN_ON_BOTH_BACKENDS(StepReports);

}  // namespace
}  // namespace limen::test
