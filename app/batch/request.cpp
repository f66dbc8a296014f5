#include "app/batch/request.hpp"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>

#include "app/base/placeholders.hpp"
#include "app/io/content_hash.hpp"

namespace limen::batch {

const EvaluationRequest& Request::get_evaluation(const std::filesystem::path& file) const {
  const auto entry = per_file_evaluations.find(file);
  return entry == per_file_evaluations.end() ? evaluation : entry->second;
}

std::vector<const EvaluationRequest*> Request::list_evaluations() const {
  std::vector evaluations{&evaluation};
  for (const auto& [file, file_evaluation] : per_file_evaluations) evaluations.push_back(&file_evaluation);
  return evaluations;
}

TableOptions Request::get_table_options(const std::filesystem::path& file) const {
  TableOptions options = table_options;
  if (per_file_perturbations.contains(file)) options.perturbation = per_file_perturbations.at(file);
  if (groups.contains(file)) options.text_columns = groups.at(file).fields;
  return options;
}

InputFields Request::list_input_fields(const std::filesystem::path& file) const {
  InputFields fields = groups.contains(file) ? groups.at(file).fields : InputFields();
  fields.emplace_back("file", file);
  // The whole path, since every plate's directory may have the same name.
  const std::filesystem::path directory = file.parent_path().lexically_normal();
  fields.emplace_back("folder", directory.empty() ? "." : directory);
  return fields;
}

Provenance Request::make_provenance(const std::filesystem::path& file) const {
  return {.image_path = file,
          .request = get_evaluation(file),
          .group_pattern = groups.contains(file) ? groups.at(file).pattern : group_pattern};
}

ImageFile Request::open_input(const std::filesystem::path& file) const {
  return groups.contains(file) ? open_file_group(groups.at(file)) : ImageFile(file);
}

int Request::get_shard_number(const std::filesystem::path& file) const {
  // Machines may reach a file by different paths, so its directory counts only where the outputs depend on it too.
  const auto has_directory_placeholder = [](const auto& output) {
    return convert_to_lower_case(output.second).contains("{folder}");
  };
  const bool uses_directory =
      std::ranges::any_of(images, has_directory_placeholder) || std::ranges::any_of(tables, has_directory_placeholder);
  const std::filesystem::path key =
      uses_directory ? resolve_parent_directory(file).filename() / file.filename() : file.filename();
  return int(hash_text(key.native()) % uint64_t(shard.count)) + 1;
}

std::string Request::format_row_settings(const std::filesystem::path& file) const {
  const TableOptions options = get_table_options(file);
  std::string text =
      std::format("{}sensitivity={}\n", make_provenance(file).format_settings(), options.has_sensitivity);
  if (!regions_pattern.empty())
    text += std::format("regions={}\n", std::filesystem::path(regions_pattern).filename().native());
  if (const auto& perturbation = options.perturbation) {
    text += std::format("{}={}\n", perturbation->parameter, perturbation->margin);
  }
  for (const Measure measure : options.measures) text.append(measure_names.at(size_t(measure))) += ',';
  return text;
}

bool Request::has_several_layers() const {
  return std::ranges::any_of(list_evaluations(), [](const auto* each) { return each->recipe.layers.size() > 1; });
}

bool Request::has_combined_table() const {
  return !std::ranges::all_of(tables | std::views::values, has_input_placeholder);
}

std::vector<TableTarget> Request::list_table_targets(const std::filesystem::path& file) const {
  const size_t layer_count = get_evaluation(file).recipe.layers.size();
  std::vector<TableTarget> targets;
  for (const auto& [kind, pattern] : tables) {
    const bool has_layer_column =
        !has_layer_placeholder(pattern) && (has_input_placeholder(pattern) ? layer_count > 1 : has_several_layers());
    for (size_t index = 0; index < layer_count; ++index) targets.push_back({kind, index, has_layer_column});
  }
  return targets;
}

std::vector<TableFile> Request::list_joint_tables() const {
  std::set<std::string> layer_names;
  for (const EvaluationRequest* each : list_evaluations()) {
    layer_names.insert_range(each->recipe.layers | std::views::transform(&Layer::name));
  }
  std::vector<TableFile> table_files;
  const auto add_table_files = [&](TableKind kind, const std::string& pattern, bool is_pooled) {
    if (has_input_placeholder(pattern)) return;
    for (const std::string& name : has_layer_placeholder(pattern) ? layer_names : std::set{std::string()}) {
      table_files.push_back({kind, name, expand_output_path(pattern, {}, name), is_pooled});
    }
  };
  for (const auto& [kind, pattern] : tables)
    add_table_files(kind, pattern, kind == TableKind::summary && !summary_by.empty() && pooled_summary.empty());
  if (!pooled_summary.empty()) add_table_files(TableKind::summary, pooled_summary, true);
  return table_files;
}

std::vector<TableFile> Request::list_input_tables(const std::filesystem::path& file) const {
  std::vector<TableFile> table_files;
  for (const auto& [kind, pattern] : tables) {
    if (!has_input_placeholder(pattern)) continue;
    if (!has_layer_placeholder(pattern)) {
      table_files.push_back({kind, {}, expand_output_path(pattern, file)});
      continue;
    }
    for (const Layer& layer : get_evaluation(file).recipe.layers) {
      table_files.push_back({kind, layer.name, expand_output_path(pattern, file, layer.name)});
    }
  }
  return table_files;
}

std::filesystem::path Request::expand_output_path(std::string_view pattern, const std::filesystem::path& input,
                                                  std::string_view layer_name) const {
  const auto get_value = [&](const std::string& placeholder) -> std::string {
    std::string field_names;
    if (const auto group = groups.find(input); group != groups.end()) {
      for (const auto& [name, value] : group->second.fields) {
        if (convert_to_lower_case(name) == placeholder) return value;
        field_names += std::format("{{{}}}, ", name);
      }
    }
    if (placeholder == "name") return input.stem();
    if (placeholder == "ext") return input.extension().native().substr(input.has_extension() ? 1 : 0);
    if (placeholder == "folder") return resolve_parent_directory(input).filename();
    if (placeholder == "layer") return std::string(layer_name);
    // Padded, so that a shell lists the shards in order.
    if (placeholder == "shard") return std::format("{:0{}}", shard.number, std::formatted_size("{}", shard.count));
    throw Error(
        std::format("an output path may hold {}{{name}}, {{ext}}, {{folder}}, {{layer}} and {{shard}}, not {{{}}}",
                    field_names, escape_non_printable(placeholder)));
  };
  return output_directory / expand_placeholders(pattern, get_value);
}

bool has_input_placeholder(std::string_view pattern) {
  bool has_input_placeholder = false;
  expand_placeholders(pattern, [&](const std::string& placeholder) {
    has_input_placeholder |= placeholder != "shard" && placeholder != "layer";
    return "";
  });
  return has_input_placeholder;
}

bool has_layer_placeholder(std::string_view pattern) { return convert_to_lower_case(pattern).contains("{layer}"); }

}  // namespace limen::batch
