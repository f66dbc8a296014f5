#include "bench/compute/scenes.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "app/io/image_file.hpp"
#include "bench/scene.hpp"
#include "gpu/filters/global/auto_threshold.hpp"
#include "gpu/filters/prepare/channels.hpp"
#include "gpu/ops/operators.hpp"
#include "gpu/recipe/step.hpp"

namespace limen::bench {
namespace {

/// Scales an 8-bit tile to 12 bits for a 16-bit scene.
template <class T>
AnyImage make_scene(const AnyImage& gray, Size size) {
  Image<T> tile = std::get<Image<T>>(get_cpu_backend().get_pixel_ops().apply_unary_op(gray, Convert<T>{}));
  if (sizeof(T) == 2 && std::holds_alternative<Image<uint8_t>>(gray)) {
    for (T& value : std::span(tile.get_view().data, tile.get_size().get_padded_pixel_count())) value = T(value * 16);
  }
  return pad_symmetric(tile, size);
}

AnyImage read_gray_image(const std::filesystem::path& path) {
  return extract_gray_image(ImageFile(path).decode_plane(0), {}).get_image();
}

BitMask generate_mask(const AnyImage& size_reference, auto&& is_set) {
  BitMask mask = BitMask::make_zeros(get_cpu_backend(), size_reference.get_size());
  for (int y = 0; y < size_reference.get_size().height; ++y) {
    for (int x = 0; x < size_reference.get_size().width; ++x)
      mask.get_view().get_row(y)[x / 64] |= uint64_t{is_set(x, y)} << (x % 64);
  }
  return mask.transfer_to_backend(size_reference.get_backend());
}

}  // namespace

Scenes::Scenes(const Tiles& tiles, Size size, Backend& backend)
    : nuclei(make_scene<uint16_t>(read_gray_image(tiles.nuclei), size).transfer_to_backend(backend)),
      page(make_scene<uint8_t>(read_gray_image(tiles.page), size).transfer_to_backend(backend)),
      photo{{}, true, {}} {
  const MultiChannelImage tile = ImageFile(tiles.photo).decode_plane(0);
  for (size_t channel = 0; channel < 3; ++channel) {
    photo.channels.push_back(
        make_scene<uint8_t>(tile.channels[channel % tile.channels.size()], size).transfer_to_backend(backend));
  }
}

AnyImage Scenes::make_float_image() const {
  return nuclei.get_backend().get_pixel_ops().apply_unary_op(convert_to_float(nuclei), PowerCurve{0, 65536, 0.9F});
}

BitMask Scenes::make_block_mask() const {
  return generate_mask(nuclei, [](int x, int y) { return y % 23 < 7 && (x + y / 23 * 5) % 31 < 7; });
}

BitMask Scenes::make_mask(std::string_view name) const {
  const int width = nuclei.get_size().width;
  const int height = nuclei.get_size().height;
  if (name == "spiral") {
    // Concentric square rings, each opened below its corner and connected there to the next.
    return generate_mask(nuclei, [&](int x, int y) {
      return (std::min({x, y, width - 1 - x, height - 1 - y}) % 2 == 0) !=
             (y == x + 1 && 2 * y < std::min(width, height));
    });
  }
  if (name == "checkerboard") return generate_mask(nuclei, [](int x, int y) { return (x + y) % 2 == 0; });
  if (name == "noise")
    return generate_mask(nuclei, [random = std::mt19937(1)](int, int) mutable { return random() % 100 < 50; });
  if (name == "giant") {
    return generate_mask(nuclei,
                         [&](int x, int y) { return std::hypot(2.0 * x / width - 1, 2.0 * y / height - 1) < 0.99; });
  }
  StepResult step_result;
  step_result.set_source_channel(GrayImage(nuclei, {}));
  apply_step(AutoThreshold{}, step_result);
  return step_result.mask.get_bits();
}

AnyImage Scenes::make_spot_image() const {
  constexpr int spacing = 48;
  Image<uint16_t> image(get_cpu_backend(), nuclei.get_size());
  std::mt19937 random(1);
  std::normal_distribution<float> noise(500, 10);
  for (int y = 0; y < image.get_size().height; ++y) {
    for (int x = 0; x < image.get_size().width; ++x) {
      const int dx = x % spacing - 16 - y / spacing % 16;
      const int dy = y % spacing - 16 - x / spacing % 16;
      image.get_view()(x, y) = uint16_t(noise(random) + 300 * std::exp(-std::min(float(dx * dx + dy * dy) / 9, 20.F)));
    }
  }
  return image.transfer_to_backend(nuclei.get_backend());
}

}  // namespace limen::bench
