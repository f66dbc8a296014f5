#include "app/cli/inputs.hpp"

#include <algorithm>
#include <format>

#include "app/batch/file_grouping.hpp"
#include "app/cli/console.hpp"

namespace limen::cli {
namespace {

/// Recipes select channels by number, so names that are not those numbers would otherwise be mapped unnoticed.
void report_channel_numbers(std::span<const FileGroup> groups) {
  const auto group = std::ranges::find_if(groups, [](const FileGroup& candidate) { return candidate.error.empty(); });
  if (group == groups.end()) return;
  std::string mapping;
  bool are_names_numbers = true;
  for (int number = 1; const std::string& value : group->channel_values) {
    mapping += std::format("{}{} is '{}'", mapping.empty() ? "" : ", ", number, escape_non_printable(value));
    are_names_numbers &= value == std::to_string(number++);
  }
  if (!are_names_numbers) print_diagnostic("channel " + mapping);
}

}  // namespace

Inputs gather_inputs(std::span<const std::filesystem::path> paths, NamedOutputs named_outputs,
                     std::string_view group_pattern) {
  InputListing listing = list_inputs(paths, {}, named_outputs);
  for (const std::string& note : listing.notes) print_diagnostic(note);
  for (const std::string& error : listing.errors) print_diagnostic(error);
  Inputs inputs{std::move(listing.files), listing.errors.empty(), std::move(listing.companion_files)};
  if (group_pattern.empty()) return inputs;

  // A mistyped path would otherwise pass for a file that does not match.
  std::erase_if(inputs.files, [&](const std::filesystem::path& file) {
    std::error_code error;
    if (exists(status(file, error))) return false;
    print_diagnostic(FileError(file, "cannot be opened: " + error.message()).what());
    inputs.is_complete = false;
    return true;
  });
  FileGrouping grouping = group_files(inputs.files, group_pattern);
  for (const std::string& note : grouping.notes) print_diagnostic(note);
  report_channel_numbers(grouping.groups);
  inputs.other_files.append_range(std::exchange(inputs.files, {}));
  for (FileGroup& group : grouping.groups) {
    inputs.files.push_back(group.files.front());
    inputs.groups.emplace(inputs.files.back(), std::move(group));
  }
  return inputs;
}

}  // namespace limen::cli
