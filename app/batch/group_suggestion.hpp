#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace limen {

struct GroupSuggestion {
  /// For group_files().
  std::string pattern;
  /// The files whose names fit the scheme. Others may match `pattern` too, such as "a_merge" beside "a_DAPI".
  std::vector<std::filesystem::path> files;
};

/// Recognises the naming schemes of microscopes that write a file for each channel. It opens no file. A number alone
/// suggests nothing, since it may count slices, times or unrelated images.
std::optional<GroupSuggestion> suggest_grouping(std::span<const std::filesystem::path> files);

}  // namespace limen
