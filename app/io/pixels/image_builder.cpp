#include "app/io/pixels/image_builder.hpp"

#include <memory>

#include "app/io/pixels/colour.hpp"
#include "app/io/pixels/samples.hpp"
#include "app/io/pixels/wide_integers.hpp"
#include "gpu/dispatch/cpu_backend.hpp"

namespace limen {
namespace {

/// Maps a band's pixel (x, y) to its index in the oriented image: origin + x * x_stride + y * y_stride.
struct PixelAddressing {
  ptrdiff_t origin = 0;
  ptrdiff_t x_stride = 0;
  ptrdiff_t y_stride = 0;

  PixelAddressing(const Encoding& encoding, const BlockPlacement& block, int first_row) {
    const ptrdiff_t pitch = encoding.get_oriented_size().get_pitch();
    x_stride = encoding.is_transposed() ? pitch : 1;
    y_stride = encoding.is_transposed() ? 1 : pitch;
    if (encoding.is_x_reversed()) {
      origin += (encoding.size.width - 1) * x_stride;
      x_stride = -x_stride;
    }
    if (encoding.is_y_reversed()) {
      origin += (encoding.size.height - 1) * y_stride;
      y_stride = -y_stride;
    }
    origin += block.x * x_stride + (block.y + first_row * block.y_step) * y_stride;
    x_stride *= block.x_step;
    y_stride *= block.y_step;
  }
};

/// Unpacks `band` into `targets`, one per sample, with a row stride of `y_stride`.
template <class T>
void unpack_band(const Band& band, SampleFormat format, int width, std::vector<T*> targets, ptrdiff_t y_stride) {
  const size_t count = width * targets.size();
  const bool is_unpacked = sizeof(T) == 1 && format.bits == 8;
  const auto pixels = std::make_unique_for_overwrite<T[]>(is_unpacked || targets.size() == 1 ? 0 : count);
  for (int y = 0; y < band.row_count; ++y) {
    if (y > 0) {
      for (T*& target : targets) target += y_stride;
    }
    if (targets.size() == 1) {
      unpack_samples(band.get_row(y), format, count, targets[0]);
    } else {
      if (!is_unpacked) unpack_samples(band.get_row(y), format, count, pixels.get());
      deinterleave_samples<T>(is_unpacked ? reinterpret_cast<const T*>(band.get_row(y)) : pixels.get(), width, targets);
    }
  }
}

template <class T>
void scatter_pixels(const T* __restrict source, Size size, T* __restrict target, ptrdiff_t x_stride,
                    ptrdiff_t y_stride) {
  // The inner loop follows the target's rows.
  if (std::abs(x_stride) < std::abs(y_stride)) {
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) target[y * y_stride + x * x_stride] = source[size_t(y) * size.width + x];
    }
  } else {
    for (int x = 0; x < size.width; ++x) {
      for (int y = 0; y < size.height; ++y) target[y * y_stride + x * x_stride] = source[size_t(y) * size.width + x];
    }
  }
}

template <class T>
void store_band(const Band& band, SampleFormat format, int width, PixelAddressing addressing,
                std::span<AnyImage> planes) {
  std::vector<T*> targets;
  for (AnyImage& plane : planes) targets.push_back(std::get<Image<T>>(plane).get_view().data + addressing.origin);
  if (addressing.x_stride == 1) return unpack_band(band, format, width, std::move(targets), addressing.y_stride);

  const Size size{width, band.row_count};
  const auto scratch = std::make_unique_for_overwrite<T[]>(size.get_area() * planes.size());
  std::vector<T*> unpacked(planes.size());
  for (size_t i = 0; i < planes.size(); ++i) unpacked[i] = &scratch[i * size.get_area()];
  unpack_band(band, format, width, unpacked, width);
  for (size_t i = 0; i < planes.size(); ++i)
    scatter_pixels(unpacked[i], size, targets[i], addressing.x_stride, addressing.y_stride);
}

AnyImage make_plane(const Encoding& encoding) {
  switch (encoding.sample.get_bytes_per_pixel()) {
    case 1: return Image<uint8_t>(get_cpu_backend(), encoding.get_oriented_size());
    case 2: return Image<uint16_t>(get_cpu_backend(), encoding.get_oriented_size());
    default: return Image<float>(get_cpu_backend(), encoding.get_oriented_size());
  }
}

}  // namespace

ImageBuilder::ImageBuilder(Encoding encoding) : encoding_(std::move(encoding)) {
  encoding_.check_memory();
  for (int i = 0; i < encoding_.samples_per_pixel; ++i) planes_.push_back(make_plane(encoding_));
  if (!encoding_.sample.is_wide_integer() || encoding_.sample.bits <= 32) return;
  for (int i = 0; i < encoding_.samples_per_pixel; ++i) high_words_.push_back(make_plane(encoding_));
}

void ImageBuilder::write_band(const Band& band, const BlockPlacement& block) {
  const auto select_planes = [&](std::vector<AnyImage>& planes) {
    return block.planar_sample ? std::span(&planes.at(*block.planar_sample), 1) : std::span(planes);
  };
  const std::span planes = select_planes(planes_);
  const PixelAddressing addressing(encoding_, block, band.y);
  std::visit([&]<class T>(const Image<T>&) { store_band<T>(band, encoding_.sample, block.width, addressing, planes); },
             planes.front());
  if (high_words_.empty()) return;
  SampleFormat high_format = encoding_.sample;
  high_format.word_index = 1;
  store_band<float>(band, high_format, block.width, addressing, select_planes(high_words_));
}

void ImageBuilder::read_uncompressed_rows(const InputFile& file, uint64_t offset, size_t stride) {
  read_rows(file, offset, encoding_.size.height, stride, [&](const Band& band) { write_band(band); });
}

MultiChannelImage ImageBuilder::build_image() && {
  const double offset = encoding_.sample.is_wide_integer() ? convert_wide_integers(planes_, high_words_, encoding_) : 0;
  high_words_.clear();
  MultiChannelImage image = interpret_samples(std::move(planes_), encoding_);
  image.value_offset = offset;
  return image;
}

}  // namespace limen
