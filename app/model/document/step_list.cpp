#include "app/model/document/step_list.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "app/model/editing/measure_histogram.hpp"
#include "app/model/editing/region_shape.hpp"
#include "gpu/core/error.hpp"
#include "gpu/filters/prepare/channels.hpp"

namespace limen::gui {
namespace {

bool has_family(const StepEntry& entry, Family family) { return get_step_family(entry.filter) == family; }

bool is_threshold_entry(const StepEntry& entry) { return is_threshold(get_step_family(entry.filter)); }

void inherit_parameters(Step& next, const Step& previous, const std::optional<Step>& manual_threshold,
                        std::optional<Foreground> foreground) {
  if (const std::optional<Field> next_field = find_role_field(next, Role::foreground)) {
    const std::optional<Field> previous_field = find_role_field(previous, Role::foreground);
    if (previous_field && previous_field->value) foreground = Foreground(int(*previous_field->value));
    if (foreground) {
      set_role_value(next, Role::foreground, double(*foreground));
    } else if (previous_field && next_field->is_optional) {
      set_role_value(next, Role::foreground, std::nullopt);
    }
  }
  if (manual_threshold && has_same_filter(next, *manual_threshold)) next = *manual_threshold;
}

bool try_set_value(Step& filter, std::string_view key, double value) {
  try {
    Step changed = filter;
    set_parameter_value(changed, key, value);
    check_step_parameters(changed);
    filter = changed;
    return true;
  } catch (const RecipeError&) {
    return false;
  }
}

}  // namespace

StepList::StepList(std::span<const Step> filters) {
  for (const Step& filter : filters) entries_.push_back({filter, next_id_++});
}

Steps StepList::get_enabled_steps() const {
  Steps filters;
  for (const StepEntry& step : entries_) {
    if (step.is_enabled) filters.push_back(step.filter);
  }
  return filters;
}

size_t StepList::count_enabled_before(size_t index) const {
  return std::ranges::count(get_entries().first(index), true, &StepEntry::is_enabled);
}

StepEntry* StepList::find_threshold_entry() {
  const auto found = std::ranges::find_if(entries_, is_threshold_entry);
  return found != entries_.end() && found->is_enabled ? &*found : nullptr;
}

int StepList::add_step(Step filter, const std::optional<Step>& manual_threshold, std::optional<Foreground> foreground) {
  for (StepEntry& step : entries_) {
    if (conflicts_with_step(step.filter, filter)) step.is_enabled = false;
  }
  // A conflicting step of the same family is replaced, not disabled.
  const auto is_replaced = [&](const StepEntry& step) {
    return !is_inserted_before(filter, step.filter) && !is_inserted_before(step.filter, filter) &&
           conflicts_with_step(step.filter, filter);
  };
  if (const auto existing = std::ranges::find_if(entries_, is_replaced); existing != entries_.end()) {
    inherit_parameters(filter, existing->filter, manual_threshold, foreground);
    *existing = {filter, next_id_++};
    return existing->id;
  }
  const auto is_later_family = [&](const StepEntry& step) { return is_inserted_before(filter, step.filter); };
  return entries_.insert(std::ranges::find_if(entries_, is_later_family), {filter, next_id_++})->id;
}

void StepList::set_step(const Step& filter) {
  // A step of the same type retains its id, and therefore its position in the UI.
  const auto same_kind =
      std::ranges::find_if(entries_, [&](const StepEntry& step) { return has_same_filter(step.filter, filter); });
  const int id = same_kind != entries_.end() && same_kind->is_enabled && conflicts_with_step(same_kind->filter, filter)
                     ? same_kind->id
                     : add_step(filter);
  for (StepEntry& step : entries_) {
    if (step.id == id) {
      step.filter = filter;
    } else if (conflicts_with_step(step.filter, filter)) {
      step.is_enabled = false;
    }
  }
}

void StepList::copy_threshold_and_channel(std::span<const Step> variation) {
  const auto channel = std::ranges::find(variation, Family::channel, get_step_family);
  if (channel == variation.end()) {
    set_channel({});
  } else {
    set_step(*channel);
  }
  set_step(*find_threshold_step(variation));
}

void StepList::reset_steps(std::span<const Step> filters) {
  // Steps such as assign-parent relate the layer to others, and corrections and classes apply, however its objects are
  // found.
  std::vector<StepEntry> layer_relations = entries_;
  std::erase_if(layer_relations, [](const StepEntry& step) {
    const Family family = get_step_family(step.filter);
    return family < Family::mask || (family < Family::manual && !find_role_field(step.filter, Role::layer));
  });
  std::erase_if(entries_, [&](const StepEntry& step) {
    if (!has_family(step, Family::channel)) return get_step_family(step.filter) > Family::region;
    return !step.is_enabled ||
           std::ranges::any_of(filters, [&](const Step& next) { return conflicts_with_step(step.filter, next); });
  });
  for (const Step& filter : filters) entries_.push_back({filter, next_id_++});
  entries_.append_range(layer_relations);
}

void StepList::take_geometry_steps(StepList& source) {
  while (!source.entries_.empty() && has_family(source.entries_.front(), Family::geometry)) {
    const int id = add_step(source.entries_.front().filter);
    std::ranges::find(entries_, id, &StepEntry::id)->is_enabled = source.entries_.front().is_enabled;
    source.remove_step(0);
  }
}

void StepList::name_regions() {
  std::vector<Step*> regions;
  std::set<std::string> names;
  for (StepEntry& entry : entries_) {
    if (!has_family(entry, Family::region) || is_exclusion_region(entry.filter)) continue;
    regions.push_back(&entry.filter);
    names.insert(find_role_field(entry.filter, Role::name)->text);
  }
  if (regions.size() < 2) return;
  for (int number = 1; Step* region : regions) {
    const Field field = *find_role_field(*region, Role::name);
    if (!field.text.empty()) continue;
    while (names.contains(std::format("Region {}", number))) ++number;
    set_parameter_text(*region, field.param.key, std::format("Region {}", number++));
  }
}

void StepList::remove_step(size_t index) { entries_.erase(entries_.begin() + std::ptrdiff_t(index)); }

std::optional<int> StepList::get_channel() const {
  for (const StepEntry& step : entries_) {
    if (!step.is_enabled || !has_family(step, Family::channel)) continue;
    for (const Field& field : get_step_fields(step.filter)) {
      if (field.param.scale == Scale::channel) return int(*field.value);
    }
  }
  return {};
}

bool StepList::has_colour_range() const {
  return std::ranges::contains(get_enabled_steps(), Family::colour, get_step_family);
}

void StepList::set_channel(std::optional<int> number) {
  std::erase_if(entries_, [](const StepEntry& step) { return has_family(step, Family::channel); });
  if (!number || has_colour_range()) return;
  Channel channel;
  channel.number = *number;
  add_step(channel);
}

bool StepList::can_swap(size_t index) const {
  return index + 1 < entries_.size() && can_precede(entries_[index + 1].filter, entries_[index].filter);
}

void StepList::swap_with_next(size_t index) { std::swap(entries_[index], entries_[index + 1]); }

void drag_field(Step& filter, std::string_view key, double value) {
  if (try_set_value(filter, key, value)) return;
  const Scale scale = find_field_by_key(filter, key)->param.scale;
  for (const Field& other : get_step_fields(filter)) {
    const bool may_block = other.param.key != key && other.param.scale == scale && other.value;
    if (may_block && try_set_value(filter, key, *other.value)) return;
  }
}

void set_field_text(Step& filter, std::string_view key, std::string_view text) {
  const std::optional<MeasureLimits> old_limits = get_measure_limits(filter);
  set_parameter_text(filter, key, text);
  if (!old_limits || get_measure_limits(filter)->measure == old_limits->measure) return;
  set_parameter_value(filter, old_limits->low_key, std::nullopt);
  set_parameter_value(filter, old_limits->high_key, std::nullopt);
}

}  // namespace limen::gui
