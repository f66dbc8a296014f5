#include "app/batch/file_grouping.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <ranges>

#include "app/batch/group_pattern.hpp"
#include "app/batch/input_listing.hpp"
#include "app/io/channel_names.hpp"
#include "app/io/directory_scan.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/core/name_matching.hpp"

namespace limen {
namespace {

namespace fs = std::filesystem;

using FieldValues = std::vector<std::string>;

/// In the order of FileGroup::files, fastest first.
enum GroupAxis : size_t { channel_axis, z_axis, t_axis, axis_count };

constexpr std::array<std::string_view, axis_count> axis_names{"channel", "z", "t"};

/// The matching files of one directory that differ only in their axes.
struct GroupMatch {
  std::multimap<FieldValues, fs::path> files_by_values = {};
  /// Distinct, and in natural order.
  std::array<FieldValues, axis_count> axis_values = {};
};

void sort_distinct_values(FieldValues& values) {
  std::ranges::sort(values, is_less_in_natural_order);
  values.erase(std::ranges::unique(values).begin(), values.end());
}

/// Describes the widest step between integer values, if the steps differ. Empty otherwise.
std::string describe_uneven_step(const FieldValues& values, std::string_view axis_name) {
  if (values.size() < 3) return {};
  std::vector<double> numbers;
  for (const std::string& value : values) {
    if (value.find_first_not_of("0123456789") != std::string::npos) return {};
    numbers.push_back(parse_number(value).value_or(0));
  }
  const std::vector steps(std::from_range,
                          numbers | std::views::pairwise_transform([](double a, double b) { return b - a; }));
  const auto widest = size_t(std::ranges::max_element(steps) - steps.begin());
  if (steps[widest] == std::ranges::min(steps)) return {};
  return std::format("{{{}}} is unevenly spaced, going from {} to {}, so a file may be missing", axis_name,
                     values[widest], values[widest + 1]);
}

class FileGrouper {
 public:
  explicit FileGrouper(std::string_view pattern) : pattern_text_(pattern), pattern_(pattern) {
    const std::span names = pattern_.get_field_names();
    for (size_t axis = 0; axis < axis_count; ++axis) {
      const auto field = std::ranges::find(names, axis_names[axis], convert_to_lower_case);
      if (field != names.end()) axis_fields_[axis] = field - names.begin();
    }
  }

  /// False if the name does not match.
  bool add_file(const fs::path& file) {
    std::optional<FieldValues> values = pattern_.match_name(file.stem().native());
    if (!values) values = pattern_.match_name(file.filename().native());
    if (!values) return false;
    for (auto&& [name, value] : std::views::zip(pattern_.get_field_names(), *values)) {
      if (name == ignored_field_name) value = "*";
    }
    FieldValues key = *values;
    for (const std::optional<size_t> field : axis_fields_) {
      if (field) key[*field].clear();
    }
    // Tolerant of a missing directory, since the file is reported when it is opened.
    std::error_code ignored;
    key.push_back(weakly_canonical("." / file.parent_path(), ignored));
    const auto [entry, is_new] = match_indices_.try_emplace(std::move(key), matches_.size());
    GroupMatch& match = is_new ? matches_.emplace_back() : matches_[entry->second];
    for (size_t axis = 0; axis < axis_count; ++axis) {
      if (axis_fields_[axis]) match.axis_values[axis].push_back((*values)[*axis_fields_[axis]]);
    }
    match.files_by_values.emplace(std::move(*values), file);
    return true;
  }

  void make_groups(FileGrouping& grouping) {
    // A channel's number must mean the same in every group, so all need every channel. Stacks may differ in length.
    std::array<FieldValues, axis_count> expected_values;
    for (GroupMatch& match : matches_) {
      std::ranges::for_each(match.axis_values, sort_distinct_values);
      expected_values[channel_axis].append_range(match.axis_values[channel_axis]);
      for (const size_t axis : {z_axis, t_axis}) {
        if (match.axis_values[axis].size() > expected_values[axis].size())
          expected_values[axis] = match.axis_values[axis];
      }
    }
    sort_distinct_values(expected_values[channel_axis]);
    // The presets take the nuclei from channel 1.
    std::ranges::stable_partition(expected_values[channel_axis], is_nuclear_channel_name);
    for (GroupMatch& match : matches_) {
      match.axis_values[channel_axis] = expected_values[channel_axis];
      std::vector<std::string> warnings;
      for (const size_t axis : {z_axis, t_axis}) {
        FieldValues& values = match.axis_values[axis];
        const FieldValues& longest = expected_values[axis];
        if (values.size() == longest.size() || !std::ranges::includes(longest, values, is_less_in_natural_order))
          continue;
        values.assign(std::ranges::find(longest, values.front()), std::ranges::find(longest, values.back()) + 1);
        warnings.push_back(std::format("{{{}}} has {} values, where another group has {}", axis_names[axis],
                                       values.size(), longest.size()));
      }
      FileGroup& group = grouping.groups.emplace_back(make_group(match));
      // Slices must be equidistant; time points need not be.
      if (group.error.empty()) group.error = describe_uneven_step(group.z_values, axis_names[z_axis]);
      warnings.push_back(describe_uneven_step(group.t_values, axis_names[t_axis]));
      for (const std::string& warning : warnings) {
        if (warning.empty() || !group.error.empty()) continue;
        grouping.notes.push_back(escape_non_printable(
            std::format("{}: {}: {}", group.files.front().native(), group.format_name(), warning)));
      }
    }
  }

 private:
  FileGroup make_group(const GroupMatch& match) const {
    const auto& [channel_values, z_values, t_values] = match.axis_values;
    FileGroup group{
        .channel_values = channel_values, .z_values = z_values, .t_values = t_values, .pattern = pattern_text_};
    FieldValues values = match.files_by_values.begin()->first;
    for (size_t field = 0; field < values.size(); ++field) {
      const std::string& name = pattern_.get_field_names()[field];
      if (std::ranges::contains(axis_fields_, field)) {
        values[field] = "*";
      } else if (name != ignored_field_name) {
        group.fields.emplace_back(name, values[field]);
      }
    }
    group.wildcard_name = pattern_.format_name(values);
    const auto are_both_wildcards = [](char a, char b) { return a == '*' && b == '*'; };
    group.wildcard_name.erase(std::ranges::unique(group.wildcard_name, are_both_wildcards).begin(),
                              group.wildcard_name.end());
    const fs::path& any_file = match.files_by_values.begin()->second;
    if (pattern_.match_name(any_file.stem().native())) group.wildcard_name += any_file.extension();
    if (const std::optional<size_t> field = axis_fields_[channel_axis]) {
      const std::string_view text = pattern_.get_preceding_text(*field);
      group.channel_prefix = text.substr(text.find_last_of("_-. ") + 1);
    }
    size_t expected_count = 1;
    for (const FieldValues& axis_values : match.axis_values) expected_count *= std::max<size_t>(axis_values.size(), 1);
    for (size_t position = 0; position < expected_count && group.error.empty(); ++position) {
      for (size_t axis = 0, rest = position; axis < axis_count; ++axis) {
        if (!axis_fields_[axis]) continue;
        values[*axis_fields_[axis]] = match.axis_values[axis][rest % match.axis_values[axis].size()];
        rest /= match.axis_values[axis].size();
      }
      const auto [first, last] = match.files_by_values.equal_range(values);
      if (first == last) {
        group.error = std::format("{} is missing; it has {} of {} files", pattern_.format_name(values),
                                  match.files_by_values.size(), expected_count);
      } else if (std::next(first) != last) {
        group.error = std::format("{} and {} have the same fields; give only one of them",
                                  first->second.filename().native(), std::next(first)->second.filename().native());
      } else {
        group.files.push_back(first->second);
      }
    }
    if (!group.error.empty()) group.files.assign_range(match.files_by_values | std::views::values);
    return group;
  }

  std::string pattern_text_;
  GroupPattern pattern_;
  /// The index of each axis among the pattern's fields.
  std::array<std::optional<size_t>, axis_count> axis_fields_;
  std::vector<GroupMatch> matches_;
  /// By the values of the fields that are no axes, and the directory.
  std::map<FieldValues, size_t> match_indices_;
};

}  // namespace

FileGrouping group_files(std::span<const fs::path> files, std::string_view pattern) {
  FileGrouper grouper(pattern);
  std::map<fs::path, std::vector<fs::path>> unmatched_by_directory;
  for (const fs::path& file : files) {
    if (!grouper.add_file(file)) unmatched_by_directory[file.parent_path()].push_back(file);
  }
  FileGrouping grouping;
  for (const auto& [directory, unmatched] : unmatched_by_directory) {
    grouping.notes.push_back(format_skipped_files(directory, "files that do not match --group", unmatched));
  }
  grouper.make_groups(grouping);
  if (grouping.groups.empty() && !files.empty()) {
    throw Error(escape_non_printable(
        std::format("--group '{}' matches none of the files, such as {}; it must match a whole name", pattern,
                    files.front().filename().native())));
  }
  return grouping;
}

FileGroup find_group_of_file(const fs::path& file, std::string_view pattern) {
  const fs::path directory = file.parent_path();
  FileGrouping grouping =
      call_with_path_context(file, [&] { return group_files(list_inputs({&directory, 1}).files, pattern); });
  for (FileGroup& group : grouping.groups) {
    if (std::ranges::contains(group.files, file)) return std::move(group);
  }
  throw FileError(file, std::format("is missing, or does not match '{}'", escape_non_printable(pattern)));
}

}  // namespace limen
