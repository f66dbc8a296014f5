#pragma once

#include <filesystem>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

namespace limen {

/// The input files resolved from user-supplied paths.
struct InputListing {
  /// In argument order, without duplicates. One file represents each OME file set. Includes files that cannot be
  /// opened.
  std::vector<std::filesystem::path> files;
  /// For each of `files`, the index of the argument that it came from.
  std::vector<size_t> path_indices;
  /// Other files required to decode `files`.
  std::vector<std::filesystem::path> companion_files;
  /// Messages about skipped files, and the warnings of the listed files.
  std::vector<std::string> notes;
  /// One message for each directory that cannot be read or has no image.
  std::vector<std::string> errors;
};

/// How to treat a Limen output that is listed explicitly together with its source, as by a shell glob.
enum class NamedOutputs { read, skip };

/// Expands each directory to its images (not recursively), skipping Limen outputs in their source's directory, sidecars
/// and secondary members of OME file sets. Reads every file's headers.
InputListing list_inputs(std::span<const std::filesystem::path> paths, const std::stop_token& stop = {},
                         NamedOutputs named_outputs = NamedOutputs::read);

/// A note such as "plate: skipped hidden images: .a.tif, .b.tif", which abbreviates a long list.
std::string format_skipped_files(const std::filesystem::path& directory, std::string_view reason,
                                 std::span<const std::filesystem::path> paths);

}  // namespace limen
