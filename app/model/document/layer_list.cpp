#include "app/model/document/layer_list.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "app/model/editing/step_transfer.hpp"
#include "gpu/core/error.hpp"
#include "gpu/core/name_matching.hpp"
#include "gpu/filters/table/formula.hpp"
#include "gpu/recipe/step_text.hpp"

namespace limen::gui {
namespace {

Step rename_layer_in_columns(Step step, std::string_view old_name, std::string_view new_name) {
  for (const Field& field : get_step_fields(step)) {
    if (field.param.role == Role::formula || field.param.role == Role::column)
      set_parameter_text(step, field.param.key, rename_referenced_layer(field.text, old_name, new_name));
  }
  return step;
}

}  // namespace

LayerList::LayerList(const Recipe& recipe) {
  for (const Layer& layer : recipe.layers) {
    layers_.push_back({layer.name, StepList(layer.steps), int(layers_.size()) % layer_colour_count});
  }
}

LayerList::LayerList(std::vector<LayerEntry> layers, size_t selected_index)
    : layers_(std::move(layers)), selected_index_(selected_index) {
  check_layer_names(make_recipe());
  if (selected_index >= layers_.size()) {
    throw RecipeError(std::format("layer {} is selected, but there are {}", selected_index + 1, layers_.size()));
  }
  // The window has no control that would show an only layer again.
  if (layers_.size() == 1) layers_.front().is_visible = true;
}

std::optional<size_t> LayerList::find_layer(std::string_view name) const {
  const std::vector<std::string_view> names(std::from_range, layers_ | std::views::transform(&LayerEntry::name));
  return find_name(names, name);
}

Recipe LayerList::make_recipe() const {
  std::vector<Layer> layers;
  layers.reserve(layers_.size());
  for (const LayerEntry& layer : layers_) layers.push_back({layer.name, layer.steps.get_enabled_steps()});
  return Recipe(std::move(layers));
}

void LayerList::add_layer(std::span<const Step> steps) {
  size_t number = layers_.size() + 1;
  while (find_layer(std::format("layer{}", number))) ++number;
  const auto count_uses = [&](int colour) { return std::ranges::count(layers_, colour, &LayerEntry::colour_index); };
  const int colour_index = std::ranges::min(std::views::iota(0, layer_colour_count), {}, count_uses);
  std::vector<LayerEntry> layers = layers_;
  // The new layer starts with the regions of the selected one.
  Steps new_steps = get_selected_layer().steps.get_enabled_steps();
  std::erase_if(new_steps, [](const Step& step) { return get_step_family(step) != Family::region; });
  new_steps.append_range(steps);
  layers.push_back({std::format("layer{}", number), StepList(new_steps), colour_index});
  *this = LayerList(std::move(layers), layers_.size());
}

void LayerList::rename_layer(size_t index, std::string_view name) {
  std::vector<LayerEntry> layers = layers_;
  layers[index].name = name;
  LayerList renamed(std::move(layers), selected_index_);
  for (LayerEntry& layer : renamed.layers_) {
    for (StepEntry& entry : layer.steps.get_entries()) {
      entry.filter = rename_layer_in_columns(entry.filter, layers_[index].name, name);
      if (!is_reading_layer(entry.filter, index)) continue;
      set_parameter_text(entry.filter, find_role_field(entry.filter, Role::layer)->param.key, name);
    }
  }
  *this = std::move(renamed);
}

void LayerList::remove_layer(size_t index) {
  for (size_t reader_index = 0; reader_index < layers_.size(); ++reader_index) {
    const Step* step = find_reading_step(reader_index, index);
    for (const StepEntry& entry : layers_[reader_index].steps.get_entries()) {
      if (entry.is_enabled && rename_layer_in_columns(entry.filter, layers_[index].name, "") != entry.filter)
        step = &entry.filter;
    }
    if (step && reader_index != index) {
      throw RecipeError(
          std::format("Layer '{}' cannot be removed: '{}' reads it in its step {}. Change that step first.",
                      layers_[index].name, layers_[reader_index].name, get_step_info(*step).title));
    }
  }
  std::vector<LayerEntry> layers = layers_;
  if (index == 0 && layers.size() > 1) layers[1].steps.take_geometry_steps(layers[0].steps);
  layers.erase(layers.begin() + std::ptrdiff_t(index));
  *this = LayerList(std::move(layers), selected_index_ - (selected_index_ >= index && selected_index_ > 0 ? 1 : 0));
}

std::string LayerList::find_swap_error(size_t index) const {
  if (!find_reading_step(index + 1, index)) return {};
  return std::format("Layer '{}' reads '{}', so it must stay below it.", layers_[index + 1].name, layers_[index].name);
}

void LayerList::swap_with_next(size_t index) {
  if (const std::string error = find_swap_error(index); !error.empty()) throw RecipeError(error);
  std::swap(layers_[index], layers_[index + 1]);
  if (index == 0) layers_[0].steps.take_geometry_steps(layers_[1].steps);
  if (selected_index_ == index || selected_index_ == index + 1) selected_index_ = 2 * index + 1 - selected_index_;
}

void LayerList::apply_preset(const Recipe& preset) {
  if (preset.layers.size() == 1) return get_selected_layer().steps.reset_steps(preset.layers.front().steps);
  *this = transfer_layers(LayerList(preset), *this);
}

std::vector<std::string> LayerList::get_input_names() const {
  std::vector<std::string> names;
  for (const LayerEntry& layer : get_layers().first(selected_index_)) {
    if (has_mask_step(layer.steps.get_enabled_steps())) names.push_back(layer.name);
  }
  return names;
}

Step LayerList::bind_nearest_input(Step step) const {
  const std::optional<Field> field = find_role_field(step, Role::layer);
  if (!field) return step;
  const std::vector<std::string> names = get_input_names();
  if (names.empty()) {
    throw RecipeError(std::format("{} reads the objects of an earlier layer. Add a layer, and add the step there.",
                                  get_step_info(step).title));
  }
  // A ring or another copy is rarely the intended parent.
  const auto original = std::ranges::find_last_if(names, [&](const std::string& name) {
    return std::ranges::none_of(layers_[*find_layer(name)].steps.get_enabled_steps(), is_layer_copy);
  });
  std::string name = original.empty() ? names.back() : original.front();
  // A copy of grown cells is most often combined with their seeds, as for the cytoplasm.
  const Steps own_steps = layers_[selected_index_].steps.get_enabled_steps();
  if (const auto copy = std::ranges::find_if(own_steps, is_layer_copy);
      copy != own_steps.end() && get_step_family(step) == Family::mask) {
    const std::optional<size_t> source_index = find_layer(find_role_field(*copy, Role::layer)->text);
    for (const Step& source_step : source_index ? layers_[*source_index].steps.get_enabled_steps() : Steps()) {
      const std::optional<Field> input = find_role_field(source_step, Role::layer);
      if (!input || get_step_family(source_step) != Family::mask || !std::ranges::contains(names, input->text))
        continue;
      name = input->text;
      break;
    }
  }
  set_parameter_text(step, field->param.key, name);
  return step;
}

bool LayerList::is_reading_layer(const Step& step, size_t input_index) const {
  const std::optional<Field> field = find_role_field(step, Role::layer);
  return field && find_layer(field->text) == input_index;
}

const Step* LayerList::find_reading_step(size_t reader_index, size_t input_index) const {
  for (const StepEntry& entry : layers_[reader_index].steps.get_entries()) {
    if (entry.is_enabled && is_reading_layer(entry.filter, input_index)) return &entry.filter;
  }
  return nullptr;
}

Steps make_default_steps() { return {parse_step("auto method=otsu foreground=auto")}; }

}  // namespace limen::gui
