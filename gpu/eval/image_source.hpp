#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "gpu/analysis/quantity.hpp"
#include "gpu/core/multi_channel_image.hpp"

namespace limen {

/// The planes that a recipe runs on. Any thread may call it, and its pixels never change.
class ImageSource {
 public:
  ImageSource();
  ImageSource(const ImageSource&) = default;
  ImageSource& operator=(const ImageSource&) = default;
  virtual ~ImageSource() = default;

  /// Unique in the process and shared by copies. Unlike an address it is never reused, so cache keys may contain it.
  uint64_t get_id() const { return id_; }

  virtual int get_plane_count() const = 0;
  /// The number of consecutive planes that form one z stack; 1 if the planes are times or pages.
  virtual int get_stack_depth() const = 0;
  /// The size of one decoded plane.
  virtual size_t get_plane_bytes() const = 0;
  /// `plane` is from 0. Throws Error.
  virtual MultiChannelImage read_plane(int plane) const = 0;
  virtual ImageScale get_plane_scale(int plane) const = 0;
  /// The pixel size that the plane's print resolution gives. Throws Error if it has none.
  virtual PixelSize get_dpi_pixel_size(int plane) const;
  /// The label image that `pattern` names for this image, with as many planes. Its id changes when its content does.
  /// Throws Error.
  virtual std::shared_ptr<const ImageSource> open_label_image(std::string_view pattern) const;
  /// What messages call the image.
  virtual std::string get_display_name() const { return "the image in memory"; }

 private:
  uint64_t id_;
};

/// Planes of one size that are already in memory, on any back end.
class MemoryImage : public ImageSource {
 public:
  explicit MemoryImage(std::vector<MultiChannelImage> planes, int stack_depth = 1, ImageScale scale = {});

  int get_plane_count() const override { return int(planes_.size()); }
  int get_stack_depth() const override { return stack_depth_; }
  size_t get_plane_bytes() const override;
  MultiChannelImage read_plane(int plane) const override { return planes_.at(plane); }
  ImageScale get_plane_scale(int /*plane*/) const override { return scale_; }

 private:
  std::vector<MultiChannelImage> planes_;
  int stack_depth_;
  ImageScale scale_;
};

inline std::shared_ptr<const ImageSource> make_memory_image(MultiChannelImage plane) {
  return std::make_shared<const MemoryImage>(std::vector{std::move(plane)});
}

}  // namespace limen
