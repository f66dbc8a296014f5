#include "gpu/eval/layer_table.hpp"

#include <cmath>
#include <format>

#include "gpu/analysis/region_membership.hpp"
#include "gpu/core/error.hpp"
#include "gpu/core/name_matching.hpp"
#include "gpu/eval/layer_relations.hpp"

// A column about another layer is named LAYER_SUFFIX. No suffix ends with "_" and another suffix, and no other built-in
// column does, so only names that the user chooses can collide.
namespace limen {
namespace {

/// The columns that identify a row in a CSV file.
constexpr std::array<std::string_view, 6> key_column_names{"file", "plane", "layer", "unit", "object", "region"};

bool is_same_column_name(std::string_view a, std::string_view b) { return find_name({&a, 1}, b).has_value(); }

}  // namespace

const StepResult& LayerTables::get_result(size_t layer_index) const {
  return evaluation_->layers[layer_index].get_last_result();
}

std::vector<LayerTables::Entry>& LayerTables::get_entries(size_t layer_index) {
  if (const auto found = entries_.find(layer_index); found != entries_.end()) return found->second;
  const StepResult& result = get_result(layer_index);
  std::vector<Entry> entries;
  const auto add_entry = [&](MeasurementColumn column, std::function<void(MeasurementColumn&)> compute_values) {
    entries.push_back({std::make_shared<MeasurementColumn>(std::move(column)), std::move(compute_values)});
  };
  for (MeasurementColumn& column : describe_columns(result, get_all_measures())) add_entry(std::move(column), nullptr);

  const ObjectAttributes& attributes = result.mask.get_attributes();
  if (attributes.label_values) {
    add_entry({"label_value", "", {}, ColumnRole::identifier},
              [&](MeasurementColumn& column) { column.values = *attributes.label_values; });
  }
  for (const ParentLink& link : attributes.parent_links) {
    const std::string name = &link == &attributes.parent_links.back() ? "parent" : link.layer_name + "_parent";
    add_entry({name, "", {}, ColumnRole::identifier}, [&](MeasurementColumn& column) {
      std::ranges::transform(link.parent_indices, column.values.begin(),
                             [](uint32_t index) { return index == ParentLink::no_parent ? NAN : index + 1.0; });
    });
  }
  for (size_t child_index = layer_index + 1; child_index < evaluation_->layers.size(); ++child_index) {
    if (evaluation_->layers[child_index].failure) continue;
    for (const ParentLink& link : get_result(child_index).mask.get_attributes().parent_links) {
      if (link.layer_name == evaluation_->request.recipe.layers[layer_index].name)
        append_child_entries(entries, child_index, link);
    }
  }
  if (!result.region.named.empty()) {
    add_entry({"region", "", {}, ColumnRole::identifier},
              [&](MeasurementColumn& column) { column = make_region_column(result); });
  }
  for (const ColumnPointer& added : result.table_columns)
    add_entry({added->name, "", {}, added->role}, [&](MeasurementColumn& column) { column = *added; });
  for (const ColumnRule& rule : result.column_rules) {
    const bool is_taken =
        find_name(key_column_names, rule.name) || std::ranges::any_of(entries, [&](const Entry& other) {
          return is_same_column_name(other.column->name, rule.name);
        });
    add_entry({rule.name, "", {}, rule.role}, [this, layer_index, is_taken, &rule](MeasurementColumn& column) {
      if (is_taken) throw StepError(std::format("the table has a column '{}' already; choose another name", rule.name));
      std::vector<ColumnPointer> operands;
      rule.compute_values(column, [&](std::string_view name) -> const MeasurementColumn& {
        return *operands.emplace_back(get_column(layer_index, name));
      });
    });
  }
  return entries_[layer_index] = std::move(entries);
}

void LayerTables::append_child_entries(std::vector<Entry>& entries, size_t child_index, const ParentLink& link) {
  const std::string& layer_name = evaluation_->request.recipe.layers[child_index].name;
  const auto count_children = [&link](MeasurementColumn& column) {
    column.values =
        sum_by_parent(std::vector(link.parent_indices.size(), 1.0), link.parent_indices, column.values.size()).counts;
  };
  entries.push_back(
      {std::make_shared<MeasurementColumn>(MeasurementColumn{layer_name + "_count", "", {}, ColumnRole::child_count}),
       count_children});
  for (const MeasurementColumn& source : describe_columns(get_result(child_index), get_all_measures())) {
    const ChildSummary summary = get_measure_info(*source.measure).child_summary;
    for (const bool is_total : {true, false}) {
      if (is_total ? summary != ChildSummary::total_and_mean : summary == ChildSummary::none) continue;
      const auto summarize_children = [=, this, &link, name = source.name](MeasurementColumn& column) {
        const ChildSums sums =
            sum_by_parent(get_column(child_index, name)->values, link.parent_indices, column.values.size());
        column.values = is_total ? sums.totals : sums.compute_means();
      };
      MeasurementColumn& column =
          *entries.emplace_back(std::make_shared<MeasurementColumn>(source), summarize_children).column;
      column.name = std::format("{}_{}_{}", layer_name, source.name, is_total ? "total" : "mean");
      column.role = ColumnRole::child_summary;
    }
  }
}

void LayerTables::compute_measures(size_t layer_index, std::span<const Measure> measures) {
  std::vector<Entry>& entries = get_entries(layer_index);
  for (MeasurementColumn& column : measure_objects(get_result(layer_index), measures)) {
    Entry& entry = *std::ranges::find(entries, column.name, [](const Entry& other) { return other.column->name; });
    if (!std::exchange(entry.is_computed, true)) *entry.column = std::move(column);
  }
}

LayerTables::ColumnPointer LayerTables::compute_entry(size_t layer_index, Entry& entry) {
  if (!entry.is_computed && !entry.compute_values) compute_measures(layer_index, {&*entry.column->measure, 1});
  if (entry.is_computed) return entry.column;
  if (std::exchange(entry.is_in_progress, true))
    throw StepError(std::format("the column '{}' depends on itself", entry.column->name));
  try {
    entry.column->values.resize(get_result(layer_index).mask.get_label_map().count);
    entry.compute_values(*entry.column);
  } catch (...) {
    entry.is_in_progress = false;
    throw;
  }
  entry.is_computed = true;
  return entry.column;
}

LayerTables::ColumnPointer LayerTables::get_column(size_t layer_index, std::string_view name) {
  if (const size_t dot = name.find('.'); dot != std::string_view::npos)
    return compute_related_column(layer_index, name.substr(0, dot), name.substr(dot + 1));
  std::vector<Entry>& entries = get_entries(layer_index);
  std::vector<std::string_view> names;
  names.reserve(entries.size());
  for (const Entry& entry : entries) names.emplace_back(entry.column->name);
  if (const std::optional<size_t> index = find_name(names, name)) return compute_entry(layer_index, entries[*index]);
  throw StepError(std::format("the table of '{}' has no column '{}'; {}",
                              evaluation_->request.recipe.layers[layer_index].name, name,
                              format_name_suggestion(names, name)));
}

LayerTables::ColumnPointer LayerTables::compute_related_column(size_t layer_index, std::string_view layer_name,
                                                               std::string_view column_name) {
  std::vector<std::string_view> names;
  names.reserve(evaluation_->layers.size());
  for (const Layer& layer : evaluation_->request.recipe.layers) names.emplace_back(layer.name);
  const auto throw_layer_error = [&](const std::string& problem) {
    throw StepError(std::format("{}.{}: {}", layer_name, column_name, problem));
  };
  const std::optional<size_t> other_index = find_name(names, layer_name);
  if (!other_index)
    throw_layer_error(std::format("there is no layer '{}'; {}", layer_name, format_name_suggestion(names, layer_name)));
  if (other_index == layer_index) return get_column(layer_index, column_name);
  if (evaluation_->layers[*other_index].failure || !get_result(*other_index).mask)
    throw_layer_error(std::format("layer '{}' has no result", layer_name));
  const std::optional<CommonAncestors> ancestors = find_common_ancestors(*evaluation_, layer_index, *other_index);
  if (!ancestors) {
    throw_layer_error(
        std::format("the objects of '{}' and '{}' are not related; give the later layer an assign-parent step",
                    names[layer_index], layer_name));
  }
  auto column = std::make_shared<MeasurementColumn>(*get_column(*other_index, column_name));
  const std::vector<double> means =
      sum_by_parent(column->values, ancestors->second_indices, ancestors->ancestor_count).compute_means();
  column->name = std::format("{}.{}", names[*other_index], column->name);
  column->values.clear();
  for (const uint32_t index : ancestors->first_indices)
    column->values.push_back(index == ParentLink::no_parent ? NAN : means[index]);
  return column;
}

LayerTables::ColumnPointer LayerTables::get_rule_column(size_t layer_index, size_t rule_index) {
  const std::span<Entry> entries = get_entries(layer_index);
  return compute_entry(layer_index, entries.last(get_result(layer_index).column_rules.size())[rule_index]);
}

std::vector<std::string> LayerTables::list_column_names(size_t layer_index) {
  std::vector<std::string> names;
  const auto append_names = [&](size_t index, const std::string& prefix, bool lists_common) {
    for (const Entry& entry : get_entries(index)) {
      const MeasurementColumn& column = *entry.column;
      const bool is_common = entry.compute_values ? column.role != ColumnRole::child_summary
                                                  : column.measure == Measure::area || column.measure == Measure::mean;
      if (column.role == ColumnRole::identifier || is_common != lists_common) continue;
      // A formula would read a hyphen as a minus sign, and names match without it.
      std::ranges::replace(names.emplace_back(prefix + column.name), '-', '_');
    }
  };
  append_names(layer_index, "", true);
  for (size_t index = 0; index < evaluation_->layers.size(); ++index) {
    if (index != layer_index && find_common_ancestors(*evaluation_, layer_index, index))
      append_names(index, evaluation_->request.recipe.layers[index].name + ".", true);
  }
  append_names(layer_index, "", false);
  return names;
}

std::vector<MeasurementColumn> LayerTables::collect_columns(size_t layer_index, std::span<const Measure> measures,
                                                            bool skips_failed_columns) {
  compute_measures(layer_index, measures);
  std::vector<MeasurementColumn> columns;
  std::vector<Entry>& entries = get_entries(layer_index);
  for (const Measure measure : measures) {
    for (const Entry& entry : entries) {
      if (!entry.compute_values && entry.column->measure == measure) columns.push_back(*entry.column);
    }
  }
  for (Entry& entry : entries) {
    const bool is_requested = entry.column->role != ColumnRole::child_summary ||
                              std::ranges::find(measures, entry.column->measure) != measures.end();
    try {
      if (entry.compute_values && is_requested) columns.push_back(*compute_entry(layer_index, entry));
    } catch (const StepError&) {
      if (!skips_failed_columns) throw;
    }
  }
  return columns;
}

}  // namespace limen
