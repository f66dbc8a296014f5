#include "app/model/preview/overlay_colour.hpp"

#include <algorithm>
#include <ranges>
#include <vector>

#include "app/tuning/colours.hpp"
#include "gpu/filters/colour/hue.hpp"
#include "gpu/ops/pixel_ops.hpp"

namespace limen::gui {
namespace {

Hsv convert_packed_to_hsv(int colour) {
  return convert_to_hsv(uint8_t(colour >> 16), uint8_t(colour >> 8), uint8_t(colour));
}

int choose_rarest_hue(std::span<const Hsv> samples) {
  constexpr int hue_tolerance = hue_count / 10;
  constexpr int min_saturation = 64;
  const float min_value = std::ranges::max(samples, {}, &Hsv::value).value / 5;
  const auto count_similar = [&](int colour) {
    const int hue = convert_packed_to_hsv(colour).hue;
    const auto count = std::ranges::count_if(samples, [&](const Hsv& sample) {
      return sample.saturation >= min_saturation && sample.value > min_value &&
             wrap_hue(sample.hue - hue + hue_tolerance) <= 2 * hue_tolerance;
    });
    // Rare hues are tied, so that the order of preference decides.
    return std::max(count, std::ssize(samples) / 20);
  };
  return std::ranges::min(contrasting_colours, {}, count_similar);
}

}  // namespace

int choose_contrasting_colour(std::span<const int> samples) {
  return choose_rarest_hue(std::vector(std::from_range, samples | std::views::transform(convert_packed_to_hsv)));
}

int choose_contrasting_colour(const MultiChannelImage& image) {
  constexpr int grid_side = 48;
  const Size size = image.get_size();
  const Warp grid{.source_size = size,
                  .size = {grid_side, grid_side},
                  .to_source = {{double(size.width) / grid_side, 0}, {0, double(size.height) / grid_side}},
                  .is_permutation = false};
  return choose_rarest_hue(read_hsv_colours(image, [&](const AnyImage& channel) {
    PixelOps& pixels = channel.get_backend().get_pixel_ops();
    return std::get<Image<float>>(pixels.apply_unary_op(pixels.warp_image(channel, {}, grid), Convert<float>{}))
        .copy_to_vector();
  }));
}

}  // namespace limen::gui
