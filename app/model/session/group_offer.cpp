#include "app/model/session/group_offer.hpp"

#include <algorithm>
#include <ranges>

#include "app/batch/file_grouping.hpp"
#include "app/io/directory_scan.hpp"

namespace limen::gui {
namespace {

/// A corrupt file or two must not hide the offer, but a plate's headers are too many to read twice.
constexpr size_t max_probed_group_count = 4;

std::vector<std::filesystem::path> sort_in_natural_order(const std::set<std::filesystem::path>& files) {
  std::vector sorted(std::from_range, files);
  std::ranges::sort(sorted, is_less_in_natural_order, &std::filesystem::path::native);
  return sorted;
}

/// Empty if the group cannot be opened.
std::vector<std::string> read_channel_names(const FileGroup& group) try {
  return open_file_group(group).get_info().channel_names;
} catch (const FileError&) {
  return {};
}

}  // namespace

std::optional<GroupOffer> find_group_offer(std::set<std::filesystem::path> files) {
  const std::optional<GroupSuggestion> suggestion = suggest_grouping(sort_in_natural_order(files));
  if (!suggestion) return {};
  const std::vector<FileGroup> groups = group_files(suggestion->files, suggestion->pattern).groups;
  const auto is_complete = [](const FileGroup& group) { return group.error.empty(); };
  for (const FileGroup& group : groups | std::views::filter(is_complete) | std::views::take(max_probed_group_count)) {
    if (std::vector<std::string> names = read_channel_names(group); !names.empty())
      return GroupOffer{std::move(files), suggestion->pattern, *suggestion, groups.size(), std::move(names)};
  }
  return {};
}

std::shared_ptr<const ImageFile> open_group_image(const FileGroup& group, std::vector<std::string>& errors) try {
  return std::make_shared<const ImageFile>(open_file_group(group));
} catch (const FileError& error) {
  errors.emplace_back(error.what());
  return std::make_shared<const ImageFile>(make_unreadable_group_image(group, error));
}

OpenedGroups open_offered_groups(const GroupOffer& offer, const std::stop_token& stop) {
  FileGrouping grouping = group_files(
      offer.is_pattern_suggested() ? offer.suggestion.files : sort_in_natural_order(offer.files), offer.pattern);
  OpenedGroups opened{{}, {}, std::move(grouping.notes)};
  for (const FileGroup& group : grouping.groups) {
    if (stop.stop_requested()) throw OperationCancelled();
    opened.images.push_back(open_group_image(group, opened.errors));
    opened.errors.resize(opened.images.size());
  }
  return opened;
}

}  // namespace limen::gui
