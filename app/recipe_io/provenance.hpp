#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/io/image_file.hpp"
#include "gpu/eval/evaluation_request.hpp"

namespace limen {

/// How an exported image was made. The image stores it as the name of its software.
struct Provenance {
  std::filesystem::path image_path = {};
  /// Its `image` and `backend` are not stored.
  EvaluationRequest request = {};
  /// See compute_image_hash(). If it is empty, format_text() computes it.
  std::string image_hash = {};
  /// The --group pattern, if `image_path` is the first file of a group.
  std::string group_pattern = {};
  /// The exported layer, if the recipe has several.
  std::string layer_name = {};

  /// A copy for the export of one layer.
  Provenance select_layer(size_t layer_index) const;
  /// Everything but the image's path and hash, as text.
  std::string format_settings() const;
  /// Covers the image, which is that of `request` if it has one, and the label images that the recipe reads.
  std::string compute_image_hash() const;
  /// ASCII. `kind` is one of output_names. The image's path is relative to `output`, so that the two can move together.
  /// Throws FileError.
  std::string format_text(std::string_view kind, const std::filesystem::path& output) const;
};

/// Hashes `file` and its companion files. Throws FileError.
std::string hash_image(const ImageFile& file);

/// Such as "0.1.0".
std::string_view get_program_version();

/// Returns the output kind recorded by Limen, such as "mask", or an empty string if Limen did not write the file.
std::string_view get_exported_kind(const ImageInfo& info);
/// std::nullopt if the file is not Limen's. Throws FileError if this version cannot read its recipe.
std::optional<Provenance> read_provenance(const ImageFile& file);

}  // namespace limen
