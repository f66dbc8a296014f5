#include "app/model/editing/step_transfer.hpp"

#include <algorithm>
#include <ranges>

namespace limen::gui {
namespace {

Family get_family(const StepEntry& step) { return get_step_family(step.filter); }
bool is_spatial(const StepEntry& step) { return get_family(step) <= Family::region; }
bool is_shared(const StepEntry& step) { return is_shared_step(step.filter); }

auto select_family(const StepList& steps, Family family) {
  return steps.get_entries() | std::views::filter([=](const StepEntry& step) { return get_family(step) == family; });
}

/// `source` with the steps of `family` from `replacement`.
StepList replace_family(const StepList& source, Family family, const StepList& replacement) {
  if (std::ranges::equal(select_family(source, family), select_family(replacement, family))) return source;
  std::vector<StepEntry> steps(std::from_range, source.get_entries());
  std::erase_if(steps, [&](const StepEntry& step) { return get_family(step) == family; });
  steps.insert_range(std::ranges::find_if(steps, [&](const StepEntry& step) { return get_family(step) > family; }),
                     select_family(replacement, family));

  // A new list gives each step a unique id.
  StepList merged(Steps(std::from_range, steps | std::views::transform(&StepEntry::filter)));
  for (size_t i = 0; i < steps.size(); ++i) merged.get_entries()[i].is_enabled = steps[i].is_enabled;
  return merged;
}

std::string_view get_mask_source_id(const LayerEntry& layer) {
  const auto source = std::ranges::find_if(layer.steps.get_entries(), creates_mask, get_family);
  return source == layer.steps.get_entries().end() ? "" : get_step_info(source->filter).id;
}

/// The layer of `target` that layer `index` of `source` replaces, or null.
const LayerEntry* find_same_layer(const LayerList& source, size_t index, const LayerList& target) {
  const LayerEntry& layer = source.get_layers()[index];
  if (const std::optional<size_t> named_index = target.find_layer(layer.name))
    return &target.get_layers()[*named_index];
  if (index >= target.get_layer_count()) return nullptr;
  const LayerEntry& other = target.get_layers()[index];
  const bool is_renamed =
      !source.find_layer(other.name) && (index == 0 || get_mask_source_id(other) == get_mask_source_id(layer));
  return is_renamed ? &other : nullptr;
}

}  // namespace

bool is_shared_step(const Step& step) {
  return get_step_family(step) > Family::region && get_step_family(step) != Family::manual;
}

LayerList transfer_layers(const LayerList& source, const LayerList& target, SpatialPolicy policy) {
  LayerList merged = source;
  const LayerEntry& first_target = target.get_layers().front();
  for (LayerEntry& layer : merged.get_layers()) {
    const auto index = size_t(&layer - merged.get_layers().data());
    const LayerEntry* corrected = find_same_layer(source, index, target);
    layer.steps = replace_family(layer.steps, Family::manual, corrected ? corrected->steps : StepList());
    if (policy == SpatialPolicy::copy_source) continue;
    if (index == 0) layer.steps = replace_family(layer.steps, Family::geometry, first_target.steps);
    layer.steps = replace_family(layer.steps, Family::region,
                                 target.get_layers()[target.find_layer(layer.name).value_or(0)].steps);
  }
  return merged;
}

bool has_same_steps(const LayerList& a, const LayerList& b) {
  return std::ranges::equal(a.get_layers(), b.get_layers(), [](const LayerEntry& first, const LayerEntry& second) {
    return first.name == second.name && first.steps == second.steps;
  });
}

bool have_same_shared_steps(const LayerList& a, const LayerList& b) {
  return std::ranges::equal(a.get_layers(), b.get_layers(), [](const LayerEntry& first, const LayerEntry& second) {
    const auto shared_steps = std::views::filter(is_shared);
    return first.name == second.name &&
           std::ranges::equal(first.steps.get_entries() | shared_steps, second.steps.get_entries() | shared_steps);
  });
}

SharedRegionScope::SharedRegionScope(LayerList& layers) : layers_(&layers), layer_index_(layers.get_selected_index()) {
  if (layers.get_layer_count() > 1)
    old_regions_.assign_range(select_family(layers.get_selected_layer().steps, Family::region));
}

SharedRegionScope::~SharedRegionScope() {
  if (layers_->get_layer_count() < 2 || layers_->get_selected_index() != layer_index_) return;
  const StepList& edited = layers_->get_selected_layer().steps;
  const auto has_old_regions = [&](const StepList& steps) {
    return std::ranges::equal(select_family(steps, Family::region), old_regions_);
  };
  if (has_old_regions(edited)) return;
  for (LayerEntry& layer : layers_->get_layers()) {
    if (has_old_regions(layer.steps)) layer.steps = replace_family(layer.steps, Family::region, edited);
  }
}

bool has_spatial_steps(const LayerList& layers) {
  return std::ranges::any_of(layers.get_layers(), [](const LayerEntry& layer) {
    return std::ranges::any_of(layer.steps.get_entries(), is_spatial);
  });
}

}  // namespace limen::gui
