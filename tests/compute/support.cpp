#include "tests/compute/support.hpp"

#include "gpu/recipe/step_text.hpp"

namespace limen::test {
namespace {

template <class T>
AnyImage make_typed_image(const Plane& plane) {
  // Poison the row padding and the invalid pixels, so that any use of them changes the result.
  const T poison_value =
      std::is_floating_point_v<T> ? std::numeric_limits<T>::quiet_NaN() : std::numeric_limits<T>::max();
  Image<T> image(get_cpu_backend(), plane.size);
  std::fill_n(image.get_view().data, plane.size.get_padded_pixel_count(), poison_value);
  for_each_pixel(plane.size, [&](int x, int y) {
    if (!std::isnan(plane(x, y))) image.get_view()(x, y) = T(plane(x, y));
  });
  return image;
}

}  // namespace

AnyImage convert_to_any_image(const Plane& plane, Depth depth) {
  if (depth == Depth::f32) return make_typed_image<float>(plane);
  return depth == Depth::u8 ? make_typed_image<uint8_t>(plane) : make_typed_image<uint16_t>(plane);
}

BitMask convert_to_bit_mask(const BitGrid& bits) {
  BitMask mask = BitMask::make_zeros(get_cpu_backend(), bits.size);
  for_each_pixel(bits.size,
                 [&](int x, int y) { mask.get_view().get_row(y)[x / 64] |= uint64_t{bits(x, y)} << (x % 64); });
  return mask;
}

MultiChannelImage convert_to_multi_channel_image(const std::vector<Plane>& channels, Depth depth) {
  MultiChannelImage source_image;
  for (const Plane& channel : channels) source_image.channels.push_back(convert_to_any_image(channel, depth));
  source_image.is_rgb = channels.size() == 3;
  const Plane& first = channels.front();
  if (depth != Depth::f32) {
    source_image.valid =
        convert_to_bit_mask(generate_grid<uint8_t>(first.size, [&](int x, int y) { return !std::isnan(first(x, y)); }));
  }
  return source_image;
}

Plane convert_to_plane(const AnyImage& image, const BitMask& valid) {
  const BitMask host_valid = valid.transfer_to_backend(get_cpu_backend());
  return std::visit(
      [&](const auto& typed) {
        return generate_grid<double>(typed.get_size(), [&](int x, int y) {
          return host_valid.get_view().is_valid_pixel(x, y) ? double(typed.get_view()(x, y)) : invalid;
        });
      },
      image.transfer_to_backend(get_cpu_backend()));
}

Plane convert_to_plane(const GrayImage& gray) { return convert_to_plane(gray.get_image(), gray.get_valid_mask()); }

BitGrid convert_to_bit_grid(const BitMask& mask) {
  const BitMask host = mask.transfer_to_backend(get_cpu_backend());
  const int last = host.get_size().get_words_per_row() - 1;
  uint64_t padding = 0;
  for (int y = 0; y < host.get_size().height; ++y)
    padding |= host.get_view().get_row(y)[last] & ~host.get_size().get_in_bounds_bits(last);
  EXPECT_EQ(padding, 0U);
  return generate_grid<uint8_t>(host.get_size(), host.get_view());
}

LabelGrid convert_to_label_grid(const Image<uint32_t>& labels) {
  const Image<uint32_t> host = labels.transfer_to_backend(get_cpu_backend());
  return generate_grid<uint32_t>(host.get_size(), host.get_view());
}

Steps parse_steps(const std::vector<std::string>& steps) {
  Steps filters(steps.size());
  std::ranges::transform(steps, filters.begin(), parse_step);
  return filters;
}

StepResult evaluate_step_texts(Backend& backend, const MultiChannelImage& source_image,
                               const std::vector<std::string>& steps) {
  return run_steps(backend, source_image, parse_steps(steps));
}

StepResult evaluate_step_texts(Backend& backend, const BitGrid& mask, std::vector<std::string> steps) {
  steps.insert(steps.begin(), "threshold low=1");
  return evaluate_step_texts(
      backend, convert_to_multi_channel_image({generate_grid<double>(mask.size, mask)}, Depth::u8), steps);
}

std::vector<StepResult> evaluate_first_layer(Backend& backend, const EvaluationRequest& request) {
  return Evaluator(make_fixed_backend_settings(backend)).evaluate_plane(request).layers.front().results;
}

Backend* find_backend(const std::string& name) {
  return name == "cpu" ? &get_cpu_backend() : get_cuda_status().backend;
}

void BackendTest::SetUp() {
  if (!find_backend(GetParam())) GTEST_SKIP() << get_cuda_status().detail;
}

}  // namespace limen::test
