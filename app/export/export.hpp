#pragma once

#include <array>
#include <filesystem>
#include <memory>

#include "app/base/output_file.hpp"
#include "app/io/image_info.hpp"
#include "app/recipe_io/provenance.hpp"
#include "gpu/analysis/step_result.hpp"

namespace limen {

enum class OutputKind {
  image,
  mask,
  bitonal,
  labels,
  overlay,
  inverted,
  truncate,
  to_zero,
  cutout,
  geojson,
  roi_set,
  svg
};
/// Of the kinds that are rasters.
inline constexpr std::array<std::string_view, 9> output_names{"image",    "mask",     "bitonal", "labels", "overlay",
                                                              "inverted", "truncate", "to-zero", "cutout"};

/// Of the other kinds, which differ only in their format.
inline constexpr std::string_view outlines_name = "outlines";

constexpr bool is_outline_kind(OutputKind output) { return size_t(output) >= output_names.size(); }
constexpr std::string_view get_kind_name(OutputKind output) {
  return is_outline_kind(output) ? outlines_name : output_names.at(size_t(output));
}
/// The kind of outlines that the extension of `path` selects. Throws FileError.
OutputKind get_outline_kind(const std::filesystem::path& path);

/// Throws FileError unless the extension of `path` selects a format that supports `plane_count` planes of `output`.
/// TIFF supports every combination of rasters.
void check_export_format(OutputKind output, const std::filesystem::path& path, int plane_count);

class OutlineExport;

/// Writes one or more planes of one output kind, in the format selected by the path's extension. Destruction before
/// commit_file() discards the output. Throws FileError.
class ImageExport {
 public:
  /// `source` gives the DPI of its planes from `first_plane` on, and the z and t axes if `plane_count` is all of them.
  /// The step results supply the pixel size. The file stores `provenance`.
  ImageExport(OutputKind output, const std::filesystem::path& path, const ImageInfo& source, int plane_count,
              const InputFiles& inputs, int first_plane = 0, const std::optional<Provenance>& provenance = {});
  ~ImageExport();

  /// Call once per plane, in order. `step_result` may reside on any backend.
  void add_entry(const StepResult& step_result);
  void commit_file(IfExists if_exists = IfExists::replace);

 private:
  class State;
  std::filesystem::path path_;
  /// One of the two is null.
  std::unique_ptr<State> state_;
  std::unique_ptr<OutlineExport> outlines_;
};

/// Writes and commits the output for one zero-based `plane` of `source`.
void export_plane(OutputKind output, const std::filesystem::path& path, const StepResult& step_result,
                  const ImageInfo& source, const InputFiles& inputs, int plane = 0);

}  // namespace limen
