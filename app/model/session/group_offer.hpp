#pragma once

#include <memory>
#include <set>
#include <stop_token>

#include "app/batch/group_suggestion.hpp"
#include "app/io/file_group.hpp"

namespace limen::gui {

/// A proposal to join open files into images, as --group does.
struct GroupOffer {
  /// As ImageLocation::path spells them.
  std::set<std::filesystem::path> files;
  /// The user may edit it.
  std::string pattern;
  /// Empty if the user asked to group files whose names suggest nothing.
  GroupSuggestion suggestion = {};
  /// What `suggestion` gives.
  size_t image_count = 0;
  std::vector<std::string> channel_names = {};

  bool is_pattern_suggested() const { return !suggestion.files.empty() && pattern == suggestion.pattern; }
};

/// The offer that the names suggest, provided that the files do fit together. Reads headers.
std::optional<GroupOffer> find_group_offer(std::set<std::filesystem::path> files);

/// Reads headers. A group that cannot be opened gives an unreadable image, so that exports count it as failed, and
/// appends to `errors`.
std::shared_ptr<const ImageFile> open_group_image(const FileGroup& group, std::vector<std::string>& errors);

struct OpenedGroups {
  /// One for each group, readable or not.
  std::vector<std::shared_ptr<const ImageFile>> images;
  /// For each of `images`, why it is unreadable; otherwise empty.
  std::vector<std::string> errors;
  std::vector<std::string> notes;
};

/// Reads headers. Throws Error if the pattern is invalid or matches no file, and OperationCancelled.
OpenedGroups open_offered_groups(const GroupOffer& offer, const std::stop_token& stop);

}  // namespace limen::gui
