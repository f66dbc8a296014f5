#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "app/base/file_error.hpp"
#include "app/io/image_info.hpp"
#include "gpu/eval/image_source.hpp"

namespace limen {

/// An image file with parsed headers. Thread-safe; holds no open file descriptor.
class ImageFile final : public ImageSource {
 public:
  /// Detects the format from the file's content. Throws FileError.
  explicit ImageFile(std::filesystem::path path);
  /// An image that is assembled from several files: `path` is the first, and `info.companion_files` are the others.
  ImageFile(std::filesystem::path path, ImageInfo info, std::function<MultiChannelImage(int plane)> decode_plane);

  const std::filesystem::path& get_path() const { return path_; }
  const ImageInfo& get_info() const;
  /// Throws FileError unless the zero-based index `plane` exists.
  void require_plane(int plane) const;
  /// Decodes the zero-based `plane` into host memory. Throws FileError; never returns a partial image.
  MultiChannelImage decode_plane(int plane) const;

  int get_plane_count() const override { return get_info().get_plane_count(); }
  int get_stack_depth() const override {
    return get_info().is_z_stack && get_info().is_uniform ? get_info().slice_count : 1;
  }
  size_t get_plane_bytes() const override { return get_info().get_plane_byte_count(); }
  MultiChannelImage read_plane(int plane) const override { return decode_plane(plane); }
  ImageScale get_plane_scale(int plane) const override;
  PixelSize get_dpi_pixel_size(int plane) const override;
  /// See expand_label_path().
  std::shared_ptr<const ImageSource> open_label_image(std::string_view pattern) const override;
  std::string get_display_name() const override { return escape_non_printable(path_); }

 private:
  struct Headers;

  std::filesystem::path path_;
  std::shared_ptr<const Headers> headers_;
};

/// Returns the pixel size derived from the print resolution of `plane`. Throws Error if there is none.
PixelSize require_dpi_pixel_size(const ImageInfo& info, int plane);

/// The file behind the image of a request that the application made.
inline const ImageFile& get_image_file(const ImageSource& image) { return dynamic_cast<const ImageFile&>(image); }

}  // namespace limen
