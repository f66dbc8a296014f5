#pragma once

#include <filesystem>
#include <optional>

#include "app/io/image_info.hpp"
#include "app/io/stream/input_file.hpp"

namespace limen {

/// GDAL's "NAME.msk" sidecar for an image of any format: a TIFF that is 0 where the first plane has no data, with one
/// shared band or one band per channel.
class MaskSidecar {
 public:
  /// Returns `std::nullopt` if `image_path` has no sidecar. Throws FileError if the sidecar is unreadable.
  static std::optional<MaskSidecar> find_sidecar(const std::filesystem::path& image_path);

  const std::filesystem::path& get_path() const { return path_; }
  /// Throws FileError if the mask's size or band count does not match `image`.
  void apply_mask(MultiChannelImage& image) const;

 private:
  std::filesystem::path path_;
  InputFile::Version version_;
  uint64_t directory_offset_ = 0;
};

}  // namespace limen
