#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/io/image_file.hpp"

namespace limen {

/// Files that are the channels, z slices or time points of one image.
struct FileGroup {
  /// The channel varies fastest, then z, then t.
  std::vector<std::filesystem::path> files = {};
  /// The values of each axis in the files' names, in order. Empty for an axis that is not in the names.
  std::vector<std::string> channel_values = {};
  std::vector<std::string> z_values = {};
  std::vector<std::string> t_values = {};
  /// The name and value of each other field in the files' names.
  std::vector<std::pair<std::string, std::string>> fields = {};
  /// Why the files form no image, such as a missing one. Empty if they do.
  std::string error = {};
  /// The pattern that matched the files.
  std::string pattern = {};
  /// The files' name with `*` where they differ, such as "A01_w*.tif".
  std::string wildcard_name = {};
  /// The letters before a channel's number in the names, such as "w".
  std::string channel_prefix = {};

  /// Such as "group well=A01, site=2", for messages.
  std::string format_name() const;
};

/// Reads the headers of all files. The image has the path of the first. Throws a FileError that names the group if it
/// has an error, or if the files differ in size, pixel type or scale.
ImageFile open_file_group(const FileGroup& group);
/// Stands for a group that open_file_group() refused with `error`, which reading any plane throws again.
ImageFile make_unreadable_group_image(const FileGroup& group, const FileError& error);

}  // namespace limen
