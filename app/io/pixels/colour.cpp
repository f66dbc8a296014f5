#include "app/io/pixels/colour.hpp"

#include <algorithm>
#include <cmath>

#include "app/io/pixels/validity.hpp"
#include "gpu/core/scalar.hpp"
#include "gpu/cpu/parallel.hpp"
#include "gpu/dispatch/cpu_backend.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

/// Calls `process_chunk(first, count)` in parallel on chunks of an image's pixels, including row padding.
void visit_pixel_chunks(Size size, auto&& process_chunk) {
  cpu::parallel_for_chunks(size.get_padded_pixel_count(), 1 << 17,
                           [&](size_t begin, size_t end) { process_chunk(begin, end - begin); });
}

template <class T>
T* get_pixel_data(AnyImage& plane) {
  return std::get<Image<T>>(plane).get_view().data;
}

template <class T>
void transform_plane_in_place(AnyImage& plane, auto transform_value) {
  visit_pixel_chunks(plane.get_size(), [&](size_t first, size_t count) {
    T* const pixels = get_pixel_data<T>(plane) + first;
    std::transform(pixels, pixels + count, pixels, transform_value);
  });
}

double get_full_intensity(const Encoding& encoding) {
  const SampleFormat sample = encoding.sample;
  if (sample.kind == SampleKind::floating_point) return 1;
  return encoding.max_sample_value.value_or(
      std::exp2(sample.bits - (sample.kind == SampleKind::signed_integer ? 1 : 0)) - 1);
}

BitMask select_equal_pixels(const AnyImage& plane, double value) {
  return get_cpu_backend().get_pixel_ops().select_pixels_in_range(plane, float(value), float(value));
}

/// Removes alpha from the planes. Returns the pixels that are not transparent.
BitMask extract_opacity_mask(std::vector<AnyImage>& planes, const Encoding& encoding) {
  BitMask valid;
  if (encoding.alpha_index) {
    valid = planes.at(*encoding.alpha_index) > 0;
    planes.erase(planes.begin() + *encoding.alpha_index);
    if (encoding.alpha_may_be_unused && count_set_pixels(valid) == 0) valid = {};
  }
  if (encoding.transparent_colour.empty()) return valid;
  BitMask matches;
  for (size_t i = 0; i < encoding.transparent_colour.size(); ++i) {
    matches = restrict_mask(select_equal_pixels(planes.at(i), encoding.transparent_colour[i]), matches);
  }
  return restrict_mask(~matches, valid);
}

/// Returns, per decoded channel, the mask of pixels that differ from `encoding.no_data`. Empty if that is unset or NaN.
std::vector<BitMask> find_channel_validity(std::span<const AnyImage> planes, const Encoding& encoding) {
  if (!encoding.no_data || std::isnan(*encoding.no_data)) return {};
  std::vector<BitMask> masks;
  for (const AnyImage& plane : planes) masks.push_back(select_data_pixels(plane, encoding));
  if (encoding.colour == ColourModel::rgb || !encoding.is_rgb_output()) return masks;
  // Converted colour samples do not map to individual channels, so a pixel is no-data only if all its colour samples
  // are.
  BitMask colour = masks.front();
  for (int i = 1; i < encoding.get_colour_sample_count() && colour; ++i) colour = colour | masks[i];
  masks.erase(masks.begin(), masks.begin() + encoding.get_colour_sample_count());
  masks.insert(masks.begin(), 3, colour);
  return masks;
}

template <class T>
void apply_palette_lookup(AnyImage& indices, AnyImage& target, const Encoding& encoding, auto get_entry_value) {
  // Indices past the palette's end are black.
  std::vector<T> table(size_t{1} << 8 * sizeof(T), T(get_entry_value(PaletteEntry{})));
  const size_t entry_count = std::min(encoding.palette.size(), size_t{1} << encoding.sample.bits);
  bool is_identity = true;
  for (size_t i = 0; i < entry_count; ++i) {
    table[i] = T(get_entry_value(encoding.palette[i]));
    is_identity &= table[i] == i;
  }
  if (is_identity && &indices == &target) return;
  visit_pixel_chunks(indices.get_size(), [&](size_t first, size_t count) {
    const T* const from = get_pixel_data<T>(indices) + first;
    std::transform(from, from + count, get_pixel_data<T>(target) + first,
                   [values = table.data()](T i) { return values[i]; });
  });
}

template <class T>
void expand_palette(MultiChannelImage& image, const Encoding& encoding) {
  std::vector<AnyImage>& planes = image.channels;
  const auto allocate_plane = [&] { return AnyImage(Image<T>(get_cpu_backend(), image.get_size())); };
  if (encoding.has_transparent_entry()) {
    AnyImage opaque = allocate_plane();
    apply_palette_lookup<T>(planes[0], opaque, encoding,
                            [](const PaletteEntry& entry) { return !entry.is_transparent; });
    image.valid = restrict_mask(opaque > 0, image.valid);
  }
  if (image.is_rgb) planes.insert(planes.begin() + 1, {allocate_plane(), allocate_plane()});
  // Convert red last, because it overwrites the indices.
  for (int c = image.is_rgb ? 2 : 0; c >= 0; --c) {
    apply_palette_lookup<T>(planes[0], planes[c], encoding, [&](const PaletteEntry& entry) { return entry.rgb.at(c); });
  }
}

template <class T>
void convert_cmyk_to_rgb(std::vector<AnyImage>& planes, float full_scale, bool is_inverted) {
  visit_pixel_chunks(planes[0].get_size(), [&](size_t first, size_t count) {
    const auto compute_reflectance = [intercept = is_inverted ? 0 : full_scale,
                                      sign = is_inverted ? 1.F : -1.F](T ink) { return intercept + sign * ink; };
    const auto apply_black = [=](T ink, T black) {
      return round_to_type<T>(compute_reflectance(ink) * compute_reflectance(black) * (1 / full_scale));
    };
    for (int c = 0; c < 3; ++c) {
      T* const inks = get_pixel_data<T>(planes[c]) + first;
      std::transform(inks, inks + count, get_pixel_data<T>(planes[3]) + first, inks, apply_black);
    }
  });
  planes.erase(planes.begin() + 3);
}

template <class T>
void convert_lab_to_rgb(std::vector<AnyImage>& planes) {
  constexpr float full_scale = std::numeric_limits<T>::max();
  static const std::vector<T> srgb_table = [] {
    std::vector<T> table(1 << 16);
    for (size_t i = 0; i < table.size(); ++i) {
      const float linear = float(i) / UINT16_MAX;
      table[i] = round_to_type<T>(
          full_scale * (linear < 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F));
    }
    return table;
  }();
  const auto encode_srgb = [](float linear) { return srgb_table[round_to_type<uint16_t>(linear * UINT16_MAX)]; };
  const auto decode_chroma = [](T stored) { return float(std::make_signed_t<T>(stored)) * (256 / (full_scale + 1)); };
  const auto invert_lab_transfer = [](float f) { return f > 6 / 29.F ? f * f * f : (f - 4 / 29.F) * (108 / 841.F); };

  const std::array rgb{get_pixel_data<T>(planes[0]), get_pixel_data<T>(planes[1]), get_pixel_data<T>(planes[2])};
  visit_pixel_chunks(planes[0].get_size(), [&](size_t first, size_t count) {
    for (size_t i = first; i < first + count; ++i) {
      const float f_y = (rgb[0][i] * (100 / full_scale) + 16) / 116;
      const float x = 0.96422F * invert_lab_transfer(f_y + decode_chroma(rgb[1][i]) / 500);
      const float y = invert_lab_transfer(f_y);
      const float z = 0.82521F * invert_lab_transfer(f_y - decode_chroma(rgb[2][i]) / 200);
      rgb[0][i] = encode_srgb(3.133856F * x - 1.616867F * y - 0.490615F * z);
      rgb[1][i] = encode_srgb(-0.978768F * x + 1.916142F * y + 0.033454F * z);
      rgb[2][i] = encode_srgb(0.071945F * x - 0.228991F * y + 1.405243F * z);
    }
  });
}

/// Uses the sRGB primaries and the equal-energy white point of LogLuv.
void convert_xyz_to_rgb(std::vector<AnyImage>& planes) {
  const std::array rgb{get_pixel_data<float>(planes[0]), get_pixel_data<float>(planes[1]),
                       get_pixel_data<float>(planes[2])};
  visit_pixel_chunks(planes[0].get_size(), [&](size_t first, size_t count) {
    for (size_t i = first; i < first + count; ++i) {
      const auto [x, y, z] = std::array{rgb[0][i], rgb[1][i], rgb[2][i]};
      rgb[0][i] = 2.690F * x - 1.276F * y - 0.414F * z;
      rgb[1][i] = -1.022F * x + 1.978F * y + 0.044F * z;
      rgb[2][i] = 0.061F * x - 0.224F * y + 1.163F * z;
    }
  });
}

void stretch_to_8_bits(AnyImage& plane, int full_scale) {
  if (255 % full_scale == 0) {
    return transform_plane_in_place<uint8_t>(plane, [step = uint8_t(255 / full_scale)](uint8_t v) { return v * step; });
  }
  transform_plane_in_place<uint8_t>(
      plane, [scale = 255 / float(full_scale)](uint8_t v) { return round_to_type<uint8_t>(float(v) * scale); });
}

template <class T>
void convert_colour(MultiChannelImage& image, const Encoding& encoding) {
  const double full_scale = get_full_intensity(encoding);
  switch (encoding.colour) {
    case ColourModel::gray:
    case ColourModel::rgb: break;
    case ColourModel::white_is_zero: {
      const T sum = T(encoding.sample.kind == SampleKind::signed_integer ? -1 : full_scale);
      transform_plane_in_place<T>(image.channels[0], [sum](T value) { return T(sum - value); });
      break;
    }
    case ColourModel::palette:
    case ColourModel::gray_palette:
      if constexpr (std::is_integral_v<T>) expand_palette<T>(image, encoding);
      return;
    case ColourModel::cmyk: convert_cmyk_to_rgb<T>(image.channels, float(full_scale), false); break;
    case ColourModel::inverted_cmyk: convert_cmyk_to_rgb<T>(image.channels, float(full_scale), true); break;
    case ColourModel::lab:
      if constexpr (std::is_integral_v<T>) convert_lab_to_rgb<T>(image.channels);
      break;
    case ColourModel::xyz: convert_xyz_to_rgb(image.channels); break;
  }
  if (sizeof(T) == 1 && full_scale < 128) {
    for (AnyImage& plane : image.channels) stretch_to_8_bits(plane, int(full_scale));
  }
}

}  // namespace

MultiChannelImage interpret_samples(std::vector<AnyImage> planes, const Encoding& encoding) {
  MultiChannelImage image{{}, encoding.is_rgb_output(), {}};
  for (const int sample : encoding.sample_order) image.channels.push_back(planes.at(sample));
  if (image.channels.empty()) image.channels = std::move(planes);

  image.valid = extract_opacity_mask(image.channels, encoding);
  std::vector<BitMask> channel_masks = find_channel_validity(image.channels, encoding);
  std::visit([&]<class T>(const Image<T>&) { convert_colour<T>(image, encoding); }, AnyImage(image.channels[0]));
  if (!channel_masks.empty()) restrict_channels(image, std::move(channel_masks));
  if (image.valid && count_set_pixels(image.valid) == image.get_size().get_area()) image.valid = {};
  return image;
}

}  // namespace limen
