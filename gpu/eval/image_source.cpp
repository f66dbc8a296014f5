#include "gpu/eval/image_source.hpp"

#include <atomic>
#include <format>

#include "gpu/core/error.hpp"

namespace limen {

ImageSource::ImageSource() {
  static std::atomic<uint64_t> next_id = 1;
  id_ = next_id++;
}

PixelSize ImageSource::get_dpi_pixel_size(int /*plane*/) const { throw Error("the image has no print resolution"); }

std::shared_ptr<const ImageSource> ImageSource::open_label_image(std::string_view pattern) const {
  throw Error(std::format("{} cannot be found for an image that is not a file", pattern));
}

MemoryImage::MemoryImage(std::vector<MultiChannelImage> planes, int stack_depth, ImageScale scale)
    : planes_(std::move(planes)), stack_depth_(stack_depth), scale_(std::move(scale)) {}

size_t MemoryImage::get_plane_bytes() const {
  const MultiChannelImage& plane = planes_.at(0);
  const size_t pixel_bytes = std::visit([]<class T>(const Image<T>&) { return sizeof(T); }, plane.channels.at(0));
  return plane.channels.size() * plane.get_size().get_padded_pixel_count() * pixel_bytes;
}

}  // namespace limen
