#include "app/model/sheet/batch_export.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "app/base/text.hpp"
#include "app/batch/command_text.hpp"
#include "app/batch/input_listing.hpp"
#include "gpu/core/formatting.hpp"

namespace limen::gui {
namespace {

namespace fs = std::filesystem;

fs::path get_absolute_input_path(const ImageSource& image) {
  std::error_code ignored_error;
  return fs::absolute(get_image_file(image).get_path(), ignored_error).lexically_normal();
}

/// Returns the shortest name pattern that gives each of `files` a unique name, compared case-insensitively.
std::string choose_unique_name_pattern(std::span<const fs::path> files) {
  constexpr std::array patterns{"{name}", "{name}-{ext}", "{folder}-{name}", "{folder}-{name}-{ext}"};
  const auto produces_unique_names = [&](const char* pattern) {
    std::set<std::string> names;
    return std::ranges::all_of(files, [&](const fs::path& file) {
      return names.insert(convert_to_lower_case(batch::Request{}.expand_output_path(pattern, file).native())).second;
    });
  };
  return *std::find_if(patterns.begin(), patterns.end() - 1, produces_unique_names);
}

/// The names of --summary-by that suit the inputs: none unless some have fields or several planes.
std::vector<std::string> choose_pooling_keys(const batch::Request& request, bool has_stack) {
  std::vector<std::string> keys;
  if (!request.groups.empty()) keys.assign_range(request.groups.begin()->second.fields | std::views::keys);
  const auto well = std::ranges::find(keys, "well", convert_to_lower_case);
  if (well == keys.end() && has_stack) return {"file"};
  if (keys.empty()) return {};
  // The last field distinguishes replicates, as the site does in a well.
  keys.erase(well == keys.end() ? keys.end() - 1 : well + 1, keys.end());
  const auto get_directory = [](const fs::path& file) { return file.parent_path(); };
  if (std::ranges::adjacent_find(request.files, std::not_equal_to(), get_directory) != request.files.end())
    keys.insert(keys.begin(), "folder");
  return keys.empty() ? std::vector<std::string>{"all"} : keys;
}

/// Gives each group's files in place of its first, and their directory if they are exactly its images.
std::string format_input_command(batch::Request request) {
  std::vector<fs::path> files;
  for (const fs::path& file : request.files)
    files.append_range(request.groups.contains(file) ? request.groups.at(file).files : std::vector{file});
  const fs::path directory = files.front().parent_path();
  const auto is_whole_directory = [&] {
    const std::vector<fs::path> images = list_inputs({&directory, 1}).files;
    // Within a group, the order is that of the channels.
    return request.groups.empty() ? images == files
                                  : std::set(std::from_range, images) == std::set(std::from_range, files);
  };
  const bool is_collapsed = request.files.size() > 1 && is_whole_directory();
  request.files = is_collapsed ? std::vector{directory} : std::move(files);
  return format_command_line(request);
}

/// Without the complete groups beside it, the files of an incomplete one would be read as an image with fewer channels.
std::string format_single_command(const batch::Request& request) {
  const auto group = request.groups.find(request.files.front());
  if (group == request.groups.end() || group->second.error.empty()) return format_input_command(request);
  return escape_non_printable(std::format("# {}: {}", group->second.format_name(), group->second.error));
}

/// Whether one --group, or none, gives the request's inputs.
bool has_uniform_grouping(const batch::Request& request) {
  if (request.groups.empty()) return true;
  const auto groups = request.groups | std::views::values;
  const auto is_like_first = [&](const FileGroup& group) {
    return group.pattern == request.group_pattern && group.channel_values == (*groups.begin()).channel_values;
  };
  return request.groups.size() == request.files.size() && std::ranges::all_of(groups, is_like_first) &&
         std::ranges::contains(groups, "", &FileGroup::error);
}

}  // namespace

batch::Request make_export_request(std::span<const ExportJob> jobs, const ExportChoice& choice,
                                   fs::path output_directory) {
  const auto make_template = [](EvaluationRequest evaluation) {
    evaluation.image.reset();
    evaluation.plane.reset();
    return evaluation;
  };
  const auto get_perturbation = [&](const ExportJob& job) {
    return choice.contains("summary") ? job.perturbation : std::nullopt;
  };
  batch::Request request{.files = {},
                         .evaluation = make_template(jobs.front().evaluation),
                         .output_directory = std::move(output_directory),
                         .table_options = {.perturbation = get_perturbation(jobs.front())}};
  for (const ExportJob& job : jobs) {
    const FileGroup* group = get_image_file(*job.evaluation.image).get_info().group.get();
    if (!group) continue;
    request.group_pattern = group->pattern;
    request.groups.emplace(group->files.front(), *group);
    request.protected_files.append_range(group->files);
  }
  if (request.groups.size() < jobs.size()) request.group_pattern.clear();
  bool has_stack = false;
  for (const ExportJob& job : jobs) {
    fs::path& file = request.files.emplace_back(get_absolute_input_path(*job.evaluation.image));
    // A group's first file may be open by itself too, and must not stand for the group then.
    if (request.groups.contains(file) && !get_image_file(*job.evaluation.image).get_info().group)
      file = file.parent_path() / "." / file.filename();
    if (EvaluationRequest evaluation = make_template(job.evaluation); evaluation != request.evaluation) {
      request.per_file_evaluations.emplace(file, std::move(evaluation));
    }
    if (get_perturbation(job) != request.table_options.perturbation) {
      request.per_file_perturbations.emplace(file, get_perturbation(job));
    }
    has_stack |= job.evaluation.image->get_plane_count() > 1;
  }

  const std::string name_pattern = choose_unique_name_pattern(request.files);
  const std::string_view layer_prefix = request.has_several_layers() ? "{layer}-" : "";
  for (const SaveKind& kind : get_save_kinds()) {
    if (!choice.contains(kind.id)) continue;
    if (kind.content == SaveKind::Content::pixels) {
      request.images[kind.output] =
          std::format("{}-{}{}{}", name_pattern, layer_prefix, kind.id, kind.get_extension(has_stack));
    } else {
      const bool is_summary = kind.content == SaveKind::Content::summary;
      request.tables[is_summary ? TableKind::summary : TableKind::objects] =
          std::format("{}{}{}", is_summary ? "" : layer_prefix, kind.id, kind.extension);
      request.table_options.has_sensitivity |= is_summary;
    }
  }
  if (request.tables.contains(TableKind::summary)) request.summary_by = choose_pooling_keys(request, has_stack);
  if (!request.summary_by.empty()) {
    request.pooled_summary = request.summary_by.back() == "all"
                                 ? "summary-of-all.csv"
                                 : std::format("summary-by-{}.csv", request.summary_by.back());
  }
  return request;
}

std::string find_unused_directory_name(const fs::path& parent) {
  std::string name = "results";
  std::error_code ignored_error;
  for (int number = 2; exists(parent / name, ignored_error); ++number) name = std::format("results-{}", number);
  return name;
}

std::string format_run_command(const EvaluationRequest& evaluation) {
  const bool has_mask = std::ranges::all_of(evaluation.recipe.layers, has_mask_step, &Layer::steps);
  batch::Request request = make_export_request(std::array{ExportJob{evaluation}}, {has_mask ? "mask" : "filtered"}, {});
  if (evaluation.image->get_plane_count() > 1) request.evaluation.plane = evaluation.plane;
  return format_single_command(request);
}

std::string format_run_command(std::span<const ExportJob> jobs, const ExportChoice& choice) {
  batch::Request combined_request = make_export_request(jobs, choice, "results");
  if (combined_request.per_file_evaluations.empty() && combined_request.per_file_perturbations.empty() &&
      has_uniform_grouping(combined_request)) {
    return format_input_command(combined_request);
  }
  batch::Request file_request{.files = {},
                              .images = combined_request.images,
                              .tables = combined_request.tables,
                              .output_directory = combined_request.output_directory};
  for (auto& [kind, pattern] : file_request.tables)
    pattern = std::format("{}-{}", choose_unique_name_pattern(combined_request.files), pattern);
  std::vector<std::string> lines;
  for (const fs::path& file : combined_request.files) {
    file_request.files = {file};
    file_request.evaluation = combined_request.get_evaluation(file);
    file_request.table_options = combined_request.get_table_options(file);
    file_request.groups.clear();
    if (combined_request.groups.contains(file)) file_request.groups.emplace(file, combined_request.groups.at(file));
    file_request.group_pattern = combined_request.make_provenance(file).group_pattern;
    lines.push_back(format_single_command(file_request));
  }
  return join_strings(lines, "\n");
}

}  // namespace limen::gui
