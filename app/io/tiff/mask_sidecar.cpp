#include "app/io/tiff/mask_sidecar.hpp"

#include <format>

#include "app/base/file_error.hpp"
#include "app/io/pixels/validity.hpp"
#include "app/io/tiff/directories.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {

std::optional<MaskSidecar> MaskSidecar::find_sidecar(const std::filesystem::path& image_path) {
  for (const char* extension : {".msk", ".MSK"}) {
    MaskSidecar sidecar;
    sidecar.path_ = image_path.native() + extension;
    if (std::error_code ignored_error; !is_regular_file(sidecar.path_, ignored_error)) continue;
    call_with_path_context(sidecar.path_, [&] {
      const InputFile file(sidecar.path_);
      sidecar.version_ = file.get_version();
      sidecar.directory_offset_ = list_directories(file).front().address.directory_offset;
    });
    return sidecar;
  }
  return {};
}

void MaskSidecar::apply_mask(MultiChannelImage& image) const {
  call_with_path_context(path_, [&] {
    const InputFile file(path_);
    file.require_version(version_);
    const MultiChannelImage bands = read_page(file, {directory_offset_}, {true, true, true});
    const size_t channel_count = image.channels.size();
    if (bands.get_size() != image.get_size() || (bands.channels.size() > 1 && bands.channels.size() < channel_count)) {
      throw Error(std::format("this mask has {} x {} x {} samples, and its image {} x {} x {}", bands.get_size().width,
                              bands.get_size().height, bands.channels.size(), image.get_size().width,
                              image.get_size().height, channel_count));
    }
    std::vector masks(channel_count, bands.channels[0] > 0);
    for (size_t c = 1; c < std::min(channel_count, bands.channels.size()); ++c) masks[c] = bands.channels[c] > 0;
    restrict_channels(image, std::move(masks));
  });
}

}  // namespace limen
