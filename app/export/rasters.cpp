#include "app/export/rasters.hpp"

#include <cstring>

#include "app/export/step_result_pixels.hpp"
#include "gpu/dispatch/cpu_backend.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

constexpr uint64_t reverse_bits_in_bytes(uint64_t word) {
  word = (word >> 1 & 0x5555555555555555) | (word & 0x5555555555555555) << 1;
  word = (word >> 2 & 0x3333333333333333) | (word & 0x3333333333333333) << 2;
  return (word >> 4 & 0x0F0F0F0F0F0F0F0F) | (word & 0x0F0F0F0F0F0F0F0F) << 4;
}

}  // namespace

void expand_row(ConstBitMaskView mask, int y, uint8_t set_value, uint8_t* out) {
  static constexpr auto table = [] {
    std::array<std::array<uint8_t, 8>, 256> bits{};
    for (size_t byte = 0; byte < bits.size(); ++byte) {
      for (int i = 0; i < 8; ++i) bits[byte][i] = byte >> i & 1;
    }
    return bits;
  }();
  const uint64_t* const words = mask.get_row(y);
  const auto expand_bits = [&](int x, size_t count) {
    const uint64_t bytes = std::bit_cast<uint64_t>(table[words[x / word_bits] >> x % word_bits & 0xFF]) * set_value;
    std::memcpy(out + x, &bytes, count);
  };
  const int aligned_width = mask.size.width / 8 * 8;
  for (int x = 0; x < aligned_width; x += 8) expand_bits(x, 8);
  if (aligned_width < mask.size.width) expand_bits(aligned_width, mask.size.width - aligned_width);
}

Raster make_gray_raster(const AnyImage& image, const BitMask& valid) {
  const AnyImage marked =
      valid && image.is_float() ? image.get_backend().get_pixel_ops().replace_outside_mask(image, valid, NAN) : image;
  const auto make_raster = []<class T>(const Image<T>& host) {
    const auto copy_row = [host](int y, uint8_t* row) {
      std::memcpy(row, host.get_view().get_row(y), host.get_size().width * sizeof(T));
    };
    return Raster{host.get_size(), 8 * sizeof(T),
                  std::is_floating_point_v<T> ? SampleKind::floating_point : SampleKind::unsigned_integer, 1, copy_row};
  };
  return std::visit(make_raster, marked.transfer_to_backend(get_cpu_backend()));
}

Raster make_mask_raster(const BitMask& mask) {
  return {.size = mask.get_size(),
          .fill_row = [host = mask.transfer_to_backend(get_cpu_backend())](int y, uint8_t* row) {
            expand_row(host.get_view(), y, 255, row);
          }};
}

Raster make_bitonal_raster(const BitMask& mask) {
  static_assert(std::endian::native == std::endian::little,
                "copying mask words as bytes requires a little-endian host");
  const auto fill_row = [host = mask.transfer_to_backend(get_cpu_backend())](int y, uint8_t* row) {
    const size_t bytes = divide_rounding_up(host.get_size().width, 8);
    const uint64_t* const words = host.get_view().get_row(y);
    for (size_t i = 0; i < bytes; i += 8) {
      const uint64_t word = ~reverse_bits_in_bytes(words[i / 8]);
      bytes - i >= 8 ? std::memcpy(row + i, &word, 8) : std::memcpy(row + i, &word, bytes - i);
    }
  };
  return {.size = mask.get_size(), .bits_per_sample = 1, .fill_row = fill_row};
}

Raster make_label_raster(const LabelMap& label_map, int bits) {
  // Rendered from the runs, which are much smaller to download and read than a label image.
  const int width = label_map.mask.get_size().width;
  auto fill_row = [=, runs = label_map.runs.copy_to_vector(), run_labels = label_map.object_indices.copy_to_vector()](
                      int y, uint8_t* row) {
    const auto fill_labels = [&]<class Label>(Label* labels) {
      std::fill_n(labels, width, 0);
      for (auto run = std::ranges::lower_bound(runs, y, {}, &Run::y); run != runs.end() && run->y == y; ++run) {
        std::fill(labels + run->begin, labels + run->end, Label(run_labels[run - runs.begin()] + 1));
      }
    };
    bits == 16 ? fill_labels(reinterpret_cast<uint16_t*>(row)) : fill_labels(reinterpret_cast<uint32_t*>(row));
  };
  return {.size = label_map.mask.get_size(), .bits_per_sample = bits, .fill_row = std::move(fill_row)};
}

Raster make_cutout_raster(const StepResult& step_result) {
  std::vector<AnyImage> channels = get_original_channels(step_result);
  for (AnyImage& channel : channels) channel = channel.transfer_to_backend(get_cpu_backend());
  const BitMask mask = step_result.mask.get_bits().transfer_to_backend(get_cpu_backend());
  Raster raster = make_gray_raster(channels.front(), {});
  raster.samples_per_pixel = int(channels.size()) + 1;
  const auto set_row_function = [&]<class T>(const Image<T>&) {
    raster.fill_row = [channels, mask](int y, uint8_t* row) {
      constexpr T opaque = std::is_floating_point_v<T> ? 1 : std::numeric_limits<T>::max();
      const ConstBitMaskView bits = mask.get_view();
      const size_t stride = channels.size() + 1;
      T* const samples = reinterpret_cast<T*>(row);
      for (size_t c = 0; c < stride; ++c) {
        const T* const values = c < channels.size() ? std::get<Image<T>>(channels[c]).get_view().get_row(y) : nullptr;
        for (int x = 0; x < bits.size.width; ++x)
          samples[x * stride + c] = T(bits(x, y) ? values ? values[x] : opaque : T{0});
      }
    };
  };
  std::visit(set_row_function, channels.front());
  return raster;
}

}  // namespace limen
