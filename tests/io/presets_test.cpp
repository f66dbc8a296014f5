#include "app/recipe_io/presets.hpp"

#include "gpu/recipe/step_order.hpp"
#include "tests/io/support/files.hpp"

namespace limen::test {
namespace {

TEST(Presets, EachIsARecipeWithAThreshold) {
  EXPECT_THAT(get_preset_ids(),
              ::testing::ElementsAre("cells", "colour", "dab", "document", "foci", "nuclei", "particles", "porosity"));
  for (const Preset& preset : get_presets()) {
    EXPECT_NO_THROW(check_recipe(preset.recipe)) << preset.id;
    EXPECT_TRUE(std::ranges::any_of(preset.recipe.layers.front().steps, is_threshold, get_step_family)) << preset.id;
    EXPECT_EQ(find_preset(preset.id), &preset);
  }
}

}  // namespace
}  // namespace limen::test
