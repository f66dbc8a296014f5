#pragma once

#include "app/export/export.hpp"
#include "app/export/outline_formats.hpp"

namespace limen {

/// The outlines of one layer's objects, in the format that the path's extension selects. Throws Error.
class OutlineExport {
 public:
  /// `source` is the image, and `first_plane` is the first of its planes to be added.
  OutlineExport(const std::filesystem::path& path, const InputFiles& inputs, ImageInfo source, int first_plane,
                const std::optional<Provenance>& provenance);

  void add_plane(const StepResult& step_result);
  void commit_file(IfExists if_exists);

 private:
  OutputFile file_;
  std::unique_ptr<OutlineWriter> writer_;
  ImageInfo source_;
  int next_plane_;
  std::string layer_name_;
  std::string signature_;
};

// A ZIP comment is too short for a recipe, so outline files hold only hashes of their provenance.

/// Whether the outlines at `path` were made from this image path with these settings. Throws FileError.
bool has_outline_settings(const std::filesystem::path& path, const Provenance& provenance);
/// Whether the image's content and the program's version were the same too. Throws FileError.
bool has_outline_provenance(const std::filesystem::path& path, const Provenance& provenance);

}  // namespace limen
