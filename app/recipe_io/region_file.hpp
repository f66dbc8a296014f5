#pragma once

#include <filesystem>

#include "app/recipe_io/region_shapes.hpp"
#include "gpu/eval/evaluation_request.hpp"

namespace limen {

/// Whether the file is meant as regions: by the extension .roi, .zip or .geojson, or as .json that holds GeoJSON.
bool is_region_file(const std::filesystem::path& path);

/// Detects the format from `bytes`. A single ROI without a name gets `default_name`. Throws Error, also if there is no
/// area.
RegionShapes parse_region_shapes(std::string bytes, std::string_view default_name);

/// ImageJ's ROIs or GeoJSON, in the coordinates of an image as it is stored.
class RegionFile {
 public:
  /// Throws FileError.
  explicit RegionFile(std::filesystem::path path);

  const std::filesystem::path& get_path() const { return path_; }
  /// Names the file and what it holds besides regions; empty if there is nothing.
  std::string format_skipped_note() const;
  /// A step for each shape, on the image of `request` after its geometry steps. If the shapes lie on several planes of
  /// a stack, these are the shapes of the request's plane, which must be set. The image is an ImageFile. Throws Error.
  Steps make_steps(const EvaluationRequest& request) const;
  size_t get_shape_count() const { return shapes_.get_shapes().size(); }

 private:
  std::filesystem::path path_;
  RegionShapes shapes_;
};

}  // namespace limen
