#include "app/ui/step_actions.hpp"

#include <algorithm>

#include "app/model/editing/class_limits.hpp"
#include "app/model/editing/geometry_edits.hpp"
#include "app/model/editing/step_transfer.hpp"
#include "gpu/recipe/levels.hpp"

namespace limen::gui {

void add_chosen_step(const EditorContext& editor, const Step& chosen_step) try {
  const GeometryEditScope scope(editor.document);
  const SharedRegionScope region_scope(editor.document.layers);
  if (LayerList layers = editor.document.layers; get_step_family(chosen_step) == Family::geometry) {
    layers.select_layer(0);
    editor.document.set_layers(std::move(layers));
  }
  const Step step =
      make_name_unique(editor.document.layers.bind_nearest_input(chosen_step), editor.document.get_steps());
  const Preview* preview = is_threshold(get_step_family(step)) ? editor.get_layer_preview() : nullptr;
  StepList& steps = editor.document.get_steps();
  editor.state.added_step_id =
      preview ? steps.add_step(step, make_manual_threshold(preview->final_result),
                               resolve_recipe_foreground(preview->get_steps(), preview->final_result))
              : steps.add_step(step);
  if (get_step_family(step) == Family::manual) editor.state.tool = Tool::correct;
  if (find_role_field(step, Role::column)) editor.state.tab = Tab::classes;
} catch (const RecipeError& error) {
  editor.notices.set_input_error(error.what());
}

bool is_colour_preset(const Preset& preset) {
  return std::ranges::contains(preset.recipe.layers.front().steps, Family::colour, get_step_family);
}

bool can_apply_preset(const Document& document, const Preset& preset) {
  return describe_preset_mismatch(preset, document.get_info().is_rgb, document.get_info().get_channel_count()).empty();
}

void apply_chosen_preset(const EditorContext& editor, const Preset& preset) {
  editor.document.layers.apply_preset(preset.recipe);
  if (is_colour_preset(preset)) editor.state.tab = Tab::colour;
}

}  // namespace limen::gui
