#include <gmock/gmock.h>

#include <map>

#include "tests/compute/support.hpp"

namespace limen::test {
namespace {

class Phases : public BackendTest {
 protected:
  static std::map<std::string, double> compute_summary(const Plane& plane, Depth depth, const std::string& step) {
    const StepResult result =
        evaluate_step_texts(get_backend(), convert_to_multi_channel_image({plane}, depth), {step});
    std::map<std::string, double> summary;
    for (const auto& [name, value] : result.summary_values) summary[name] = value;
    return summary;
  }
};

TEST_P(Phases, FractionsAreOfTheValidPixelsWhicheverClassIsSelected) {
  const Plane plane = generate_grid<double>({110, 10}, [](int x, int y) {
    return x >= 100 ? invalid : y + (x < 45 ? 20 : x < 85 ? 100 : 200);
  });
  for (const Depth depth : depths) {
    for (const std::string step : {"multi-otsu", "multi-otsu last=1", "multi-otsu first=2 last=2"}) {
      const std::map<std::string, double> expected{{"phase_1_fraction", 0.45},
                                                   {"phase_2_fraction", 0.40},
                                                   {"phase_3_fraction", 0.15},
                                                   {"phase_1_level", 29},
                                                   {"phase_2_level", 109}};
      EXPECT_EQ(compute_summary(plane, depth, step), expected) << step;
    }
  }
}

TEST_P(Phases, BlankPlaneHasTheSameColumnsWithoutValues) {
  EXPECT_THAT(compute_summary(Plane({9, 9}, 7), Depth::u8, "multi-otsu classes=4"),
              testing::AllOf(testing::SizeIs(7), testing::Each(testing::Pair(testing::_, testing::IsNan()))));
}

LIMEN_ON_BOTH_BACKENDS(Phases);

}  // namespace
}  // namespace limen::test
