#pragma once

#include <span>

#include "app/io/file_group.hpp"

namespace limen {

struct FileGrouping {
  /// In the order of their first appearance among the files. A group with a missing or repeated file has its error set.
  std::vector<FileGroup> groups;
  /// The files that do not match, and groups that may be incomplete.
  std::vector<std::string> notes;
};

/// Groups the files of each directory by their names, without opening them. `pattern` is matched against the name
/// without its extension, or else against the whole name. Throws Error if it is invalid or matches none of the files.
FileGrouping group_files(std::span<const std::filesystem::path> files, std::string_view pattern);

/// The group that `pattern` makes of `file` and the other inputs in its directory. Throws FileError if there is none.
FileGroup find_group_of_file(const std::filesystem::path& file, std::string_view pattern);

}  // namespace limen
