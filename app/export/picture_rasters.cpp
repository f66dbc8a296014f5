#include "app/export/picture_rasters.hpp"

#include "app/export/rasters.hpp"
#include "app/io/pixels/samples.hpp"
#include "gpu/dispatch/cpu_backend.hpp"
#include "gpu/ops/operators.hpp"
#include "gpu/ops/window_ops.hpp"

namespace limen {
namespace {

/// Maps pixel values to 8 bits for display.
struct ContrastStretch {
  float black_level = 0;
  float gain = 1;

  /// The identity for 8-bit pixels. Other types are stretched between the 0.1% and 99.9% quantiles.
  static ContrastStretch estimate_stretch(std::span<const AnyImage> channels, const BitMask& valid) {
    if (std::holds_alternative<Image<uint8_t>>(channels[0])) return {};
    const Histogram histogram = make_histogram([&](const PlaneVisitor& visit) {
      for (const AnyImage& channel : channels) visit(channel, valid);
    });
    if (histogram.get_bin_count() < 2) return {};
    double low = histogram.get_bin_value(histogram.find_quantile_bin(0.001));
    double high = histogram.get_bin_value(histogram.find_quantile_bin(0.999));
    if (high <= low) std::tie(low, high) = std::pair(histogram.get_min_value(), histogram.get_max_value());
    return {float(low), float(255 / (high - low))};
  }

  void map_row(const AnyImage& channel, int y, std::span<uint8_t> out) const {
    const auto map_pixels = [&](const auto& image) {
      const auto* const row = image.get_view().get_row(y);
      std::transform(row, row + out.size(), out.data(),
                     [*this](float v) { return round_to_type<uint8_t>((v - black_level) * gain); });
    };
    std::visit([&](const auto& image) { cpu::run_vectorised_loop([&] { map_pixels(image); }); }, channel);
  }
};

}  // namespace

Raster make_picture_raster(std::vector<AnyImage> channels, const BitMask& valid, const BitMask& mask, MaskStyle style,
                           RgbBytes mask_colour) {
  Backend& host = get_cpu_backend();
  const Size size = channels.front().get_size();
  const ContrastStretch contrast = ContrastStretch::estimate_stretch(channels, valid);
  for (AnyImage& channel : channels) channel = channel.transfer_to_backend(host);
  const BitMask inside = mask ? mask.transfer_to_backend(host) : BitMask::make_zeros(host, size);
  const bool has_alpha = style == MaskStyle::alpha;
  // These pixels get the tint at full opacity. With alpha the tint is black, and hides what was cut away.
  const BitMask covered =
      has_alpha ? ~inside
                : inside - host.get_window_ops().apply_morphology(inside, Footprint(Shape::disk, 1), MorphOp::erode);
  const RgbBytes tint = has_alpha ? RgbBytes{} : mask_colour;
  const uint8_t inside_opacity = style == MaskStyle::tint ? 90 : 0;

  const auto fill_row = [=](int y, uint8_t* row) {
    const size_t width = size.width;
    std::vector<uint8_t> scratch(5 * width);
    const auto get_scratch_row = [&](size_t index) { return &scratch[index * width]; };
    expand_row(inside.get_view(), y, inside_opacity, get_scratch_row(3));
    expand_row(covered.get_view(), y, 255, get_scratch_row(4));
    for (size_t c = 0; c < 3; ++c) {
      contrast.map_row(channels[c % channels.size()], y, {get_scratch_row(c), width});
      cpu::run_vectorised_loop([width, tint_value = tint[c], colour = get_scratch_row(c), fill = get_scratch_row(3),
                                edge = get_scratch_row(4)] {
        for (size_t x = 0, end = width; x < end; ++x) {
          const int opacity = fill[x] | edge[x];
          colour[x] = uint16_t(colour[x] * (255 - opacity) + tint_value * opacity + 127) / 255;
        }
      });
    }
    if (has_alpha) expand_row(inside.get_view(), y, 255, get_scratch_row(3));
    const std::array<const uint8_t*, 4> rows{get_scratch_row(0), get_scratch_row(1), get_scratch_row(2),
                                             get_scratch_row(3)};
    interleave_samples(std::span(rows).first(has_alpha ? 4 : 3), width, row);
  };
  return {.size = size, .samples_per_pixel = has_alpha ? 4 : 3, .fill_row = fill_row};
}

Raster make_label_colour_raster(const LabelMap& label_map) {
  const auto fill_row = [labels = make_label_raster(label_map, 32)](int y, uint8_t* row) {
    std::vector<uint32_t> values(labels.size.width);
    labels.fill_row(y, reinterpret_cast<uint8_t*>(values.data()));
    for (const uint32_t label : values) {
      row =
          label == 0 ? std::fill_n(row, 3, 0) : std::ranges::copy(label_colours[label % label_colours.size()], row).out;
    }
  };
  return {.size = label_map.mask.get_size(), .samples_per_pixel = 3, .fill_row = fill_row};
}

}  // namespace limen
