#include "app/io/image_file.hpp"

#include <format>
#include <map>
#include <mutex>

#include "app/io/detect.hpp"
#include "app/io/label_path.hpp"
#include "app/io/tiff/mask_sidecar.hpp"
#include "app/io/units.hpp"

namespace limen {
namespace {

void check_label_headers(const ImageFile& labels, const ImageInfo& image_info) {
  const ImageInfo& info = labels.get_info();
  if (info.get_plane_count() != image_info.get_plane_count()) {
    throw FileError(labels.get_path(), std::format("its number of planes is {}, but the image's is {}",
                                                   info.get_plane_count(), image_info.get_plane_count()));
  }
  if (!info.is_rgb && info.get_channel_count() > 1)
    throw FileError(labels.get_path(),
                    std::format("has {} channels, but a label image has one", info.get_channel_count()));
  // Most programs ignore the tag, and so label the stored pixels. Limen's own labels are upright.
  const bool has_transposed_size = image_info.orientation >= 5 && image_info.size.width != image_info.size.height;
  if (image_info.orientation != 1 && info.orientation == 1 && !has_transposed_size &&
      !info.software.starts_with("Limen ")) {
    throw FileError(labels.get_path(),
                    std::format("has no orientation tag, but the image has orientation {}, so the two may not line up; "
                                "save the image upright and segment it again",
                                image_info.orientation));
  }
}

}  // namespace

struct ImageFile::Headers {
  struct LabelFile {
    InputFile::Version version;
    std::shared_ptr<const ImageFile> file;
  };

  ImageInfo info;
  std::function<MultiChannelImage(int)> decode_plane;
  /// An unchanged label image keeps its id, and so the cached results.
  mutable std::map<std::filesystem::path, LabelFile> label_files = {};
  mutable std::mutex label_mutex = {};
};

ImageFile::ImageFile(std::filesystem::path path) : path_(std::move(path)) {
  headers_ = call_with_path_context(path_, [&] {
    const InputFile file(path_);
    const std::shared_ptr<const Decoder> decoder = open_decoder(file);
    std::optional<MaskSidecar> mask = MaskSidecar::find_sidecar(path_);
    ImageInfo info = decoder->get_info();
    if (mask) info.companion_files.push_back(mask->get_path());
    auto decode_plane = [file_path = path_, version = file.get_version(), decoder,
                         sidecar = std::make_shared<const std::optional<MaskSidecar>>(std::move(mask))](int plane) {
      const InputFile reopened(file_path);
      reopened.require_version(version);
      MultiChannelImage image = decoder->read_plane(reopened, plane);
      if (*sidecar && plane == 0) (*sidecar)->apply_mask(image);
      return image;
    };
    return std::make_shared<const Headers>(std::move(info), std::move(decode_plane));
  });
}

ImageFile::ImageFile(std::filesystem::path path, ImageInfo info, std::function<MultiChannelImage(int)> decode_plane)
    : path_(std::move(path)), headers_(std::make_shared<const Headers>(std::move(info), std::move(decode_plane))) {}

const ImageInfo& ImageFile::get_info() const { return headers_->info; }

void ImageFile::require_plane(int plane) const {
  if (plane >= 0 && plane < get_info().get_plane_count()) return;
  throw FileError(path_, std::format("there is no plane {}; the file has {}", plane + 1, get_info().get_plane_count()));
}

MultiChannelImage ImageFile::decode_plane(int plane) const {
  require_plane(plane);
  return call_with_path_context(path_, [&] { return headers_->decode_plane(plane); });
}

ImageScale ImageFile::get_plane_scale(int plane) const {
  const PlaneScale scale = get_info().get_plane_scale(plane);
  const PixelSize& calibrated_size = scale.calibration.pixel_size;
  return {calibrated_size, scale.calibration ? calibrated_size : get_print_pixel_size(scale).value_or(calibrated_size)};
}

PixelSize ImageFile::get_dpi_pixel_size(int plane) const { return require_dpi_pixel_size(get_info(), plane); }

std::shared_ptr<const ImageSource> ImageFile::open_label_image(std::string_view pattern) const {
  const std::filesystem::path path = expand_label_path(pattern, path_);
  const InputFile::Version version = call_with_path_context(path, [&] { return InputFile(path).get_version(); });
  const std::scoped_lock lock(headers_->label_mutex);
  Headers::LabelFile& entry = headers_->label_files[path];
  if (!entry.file || entry.version != version) entry = {version, std::make_shared<const ImageFile>(path)};
  check_label_headers(*entry.file, get_info());
  return entry.file;
}

PixelSize require_dpi_pixel_size(const ImageInfo& info, int plane) {
  const PlaneScale scale = info.get_plane_scale(plane);
  if (!scale.dpi || scale.dpi_source == DpiSource::camera) {
    throw Error(
        std::format("--pixel-size dpi needs a print resolution, and this file states {}; give a size such as 300dpi",
                    scale.dpi ? "only a camera's nominal one" : "none"));
  }
  return {25.4 / scale.dpi->x, 25.4 / scale.dpi->y, "mm"};
}

}  // namespace limen
