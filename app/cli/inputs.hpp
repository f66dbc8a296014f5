#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <vector>

#include "app/batch/input_listing.hpp"
#include "app/io/file_group.hpp"

namespace limen::cli {

struct Inputs {
  /// In the order given, each once. The first file of a group stands for the group.
  std::vector<std::filesystem::path> files;
  /// False if a path was unreadable or contained no image; the error has been printed.
  bool is_complete = true;
  /// The further files that reading `files` depends on, and those that were given but match no group.
  std::vector<std::filesystem::path> other_files = {};
  /// With a group pattern, one for each of `files`.
  std::map<std::filesystem::path, FileGroup> groups = {};
};

/// Calls list_inputs() and, unless `group_pattern` is empty, group_files(). Reports what they skip.
Inputs gather_inputs(std::span<const std::filesystem::path> paths, NamedOutputs named_outputs,
                     std::string_view group_pattern);

}  // namespace limen::cli
