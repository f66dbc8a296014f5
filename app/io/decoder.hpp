#pragma once

#include <memory>

#include "app/io/image_info.hpp"
#include "app/io/stream/input_file.hpp"

namespace limen {

/// The parsed headers and pixel decoder of one file format. Thread-safe.
class Decoder {
 public:
  virtual ~Decoder() = default;

  const ImageInfo& get_info() const { return info_; }
  virtual MultiChannelImage read_plane(const InputFile& file, int plane) const = 0;

 protected:
  ImageInfo info_;
};

std::unique_ptr<Decoder> open_bmp(const InputFile& file);
std::unique_ptr<Decoder> open_gif(const InputFile& file);
std::unique_ptr<Decoder> open_hdr(const InputFile& file);
std::unique_ptr<Decoder> open_jpeg(const InputFile& file);
std::unique_ptr<Decoder> open_png(const InputFile& file);
std::unique_ptr<Decoder> open_pnm(const InputFile& file);
std::unique_ptr<Decoder> open_tga(const InputFile& file);
std::unique_ptr<Decoder> open_tiff(const InputFile& file);

}  // namespace limen
