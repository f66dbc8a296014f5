#include "app/tuning/colours.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/tuning/training_samples.hpp"
#include "gpu/dispatch/cpu_backend.hpp"
#include "gpu/filters/colour/colour_range.hpp"
#include "gpu/filters/colour/hsv_range.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

constexpr int min_hue_saturation = 60;
constexpr int hue_margin = 5;
constexpr int saturation_margin = 60;

std::vector<Hsv> gather_hsv_colours(const MultiChannelImage& image, std::span<const uint32_t> pixel_indices) {
  Backend& backend = image.channels[0].get_backend();
  const Array<uint32_t> backend_indices(backend, pixel_indices);
  return read_hsv_colours(image, [&](const AnyImage& channel) {
    return backend.get_pixel_ops().gather_pixels(channel, backend_indices).copy_to_vector();
  });
}

template <class T>
T find_median_component(std::vector<Hsv> colours, T Hsv::* component) {
  const auto median = colours.begin() + std::ssize(colours) / 2;
  std::ranges::nth_element(colours, median, {}, component);
  return (*median).*component;
}

/// Returns the shortest hue arc that contains `a` and `b`.
ClosedInterval<int> merge_hue_ranges(ClosedInterval<int> a, ClosedInterval<int> b) {
  const auto compute_union_width = [](ClosedInterval<int> first, ClosedInterval<int> second) {
    return std::max(wrap_hue(first.high - first.low),
                    wrap_hue(second.low - first.low) + wrap_hue(second.high - second.low));
  };
  if (compute_union_width(b, a) < compute_union_width(a, b)) std::swap(a, b);
  const int width = compute_union_width(a, b);
  return width >= hue_count - 1 ? ClosedInterval<int>{0, hue_count - 1}
                                : ClosedInterval<int>{a.low, wrap_hue(a.low + width)};
}

}  // namespace

std::vector<Hsv> read_hsv_colours(const MultiChannelImage& image,
                                  const std::function<std::vector<float>(const AnyImage&)>& read_channel) {
  const std::vector<float> red = read_channel(image.channels[0]);
  const std::vector<float> green = read_channel(image.channels[1]);
  const std::vector<float> blue = read_channel(image.channels[2]);
  std::vector<Hsv> colours(red.size());
  std::visit(
      [&]<class T>(const Image<T>&) {
        for (size_t i = 0; i < red.size(); ++i) {
          if (std::isfinite(red[i] + green[i] + blue[i]))
            colours[i] = convert_to_hsv(T(red[i]), T(green[i]), T(blue[i]));
        }
      },
      image.channels[0]);
  return colours;
}

bool has_reliable_hue(std::span<const Hsv> colours) {
  return find_median_component({colours.begin(), colours.end()}, &Hsv::saturation) >= min_hue_saturation;
}

int compute_mean_hue(std::span<const Hsv> colours) {
  constexpr double radians_per_hue = 2 * std::numbers::pi / hue_count;
  double x = 0;
  double y = 0;
  for (const Hsv& colour : colours) {
    x += colour.saturation * std::cos(colour.hue * radians_per_hue);
    y += colour.saturation * std::sin(colour.hue * radians_per_hue);
  }
  return wrap_hue(int(std::lround(std::atan2(y, x) / radians_per_hue)));
}

ColourHistogram compute_colour_histogram(const StepResult& step_result) {
  const BitMask& valid = step_result.gray.get_valid_mask();
  std::vector<uint32_t> pixel_indices;
  sample_pixel_indices(valid ? valid : ~BitMask::make_zeros(get_cpu_backend(), step_result.gray.get_size()), 300'000,
                       pixel_indices);
  ColourHistogram histogram;
  for (const Hsv& colour : gather_hsv_colours(step_result.source, pixel_indices)) {
    uint32_t& bin_count =
        histogram.counts[wrap_hue(colour.hue)][colour.saturation / ColourHistogram::saturations_per_row];
    histogram.max_count = std::max(histogram.max_count, ++bin_count);
  }
  return histogram;
}

Step sample_colour(const MultiChannelImage& image, int x, int y, const Step* existing_step) {
  const Size size = image.get_size();
  std::vector<uint32_t> pixel_indices;
  for (int row = y - 1; row <= y + 1; ++row) {
    for (int column = x - 1; column <= x + 1; ++column) {
      if (size.contains_point(column, row)) pixel_indices.push_back(uint32_t(size_t(row) * size.get_pitch() + column));
    }
  }
  const std::vector<Hsv> colours = gather_hsv_colours(image, pixel_indices);
  const int saturation = find_median_component(colours, &Hsv::saturation);
  const float value = find_median_component(colours, &Hsv::value);
  const float max_channel_value = std::holds_alternative<Image<uint8_t>>(image.channels[0]) ? 255 : 65535;
  const auto round_bound = [&](float bound) {
    return image.channels[0].is_float() ? bound : std::min(std::round(bound), max_channel_value);
  };

  HsvRange range;
  if (has_reliable_hue(colours)) {
    range.hue = {wrap_hue(compute_mean_hue(colours) - hue_margin), wrap_hue(compute_mean_hue(colours) + hue_margin)};
    range.saturation.low = std::max(saturation - saturation_margin, saturation / 2);
    range.value.low = round_bound(value * 0.4F);
  } else {
    // Grays differ only in value.
    range.saturation.high = saturation + saturation_margin / 2;
    range.value = {round_bound(value - std::abs(value) / 4), round_bound(value + std::abs(value) / 4)};
  }
  const HsvRange* existing_range = existing_step ? existing_step->get_if<HsvRange>() : nullptr;
  if (!existing_range) return range;

  ChannelBounds existing_value = existing_range->value;
  if (existing_range->min_value_fraction > 0)
    existing_value.low = std::max(existing_value.low.value_or(0),
                                  round_bound(existing_range->min_value_fraction * estimate_white(image)));
  range.hue = merge_hue_ranges(existing_range->hue, range.hue);
  range.saturation = {std::min(range.saturation.low, existing_range->saturation.low),
                      std::max(range.saturation.high, existing_range->saturation.high)};
  range.value.low = std::min(range.value.low, existing_value.low);  // An unset bound compares less than any value.
  range.value.high =
      range.value.high && existing_value.high ? std::max(range.value.high, existing_value.high) : std::nullopt;
  return range;
}

}  // namespace limen
