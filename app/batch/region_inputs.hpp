#pragma once

#include <expected>

#include "app/batch/request.hpp"

namespace limen::batch {

struct InputRegions {
  std::filesystem::path input;
  std::filesystem::path region_path;
  /// The input's template, with the regions in every layer; or why they cannot be read.
  std::expected<EvaluationRequest, std::string> evaluation = {};
  /// See RegionFile::format_skipped_note().
  std::string note = {};
};

/// Reads `request.regions_pattern` for each input. Throws Error for an invalid pattern, and if all inputs share a file
/// that cannot be read.
std::vector<InputRegions> read_input_regions(const Request& request);

}  // namespace limen::batch
