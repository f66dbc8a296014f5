#include "gpu/filters/sample/border_sample.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/ops/pixel_ops.hpp"

namespace limen {
namespace {

constexpr int line_length = 32;
/// Indices of the sampled lines that follow the four edge lines.
constexpr size_t inset_line = sides.size();
constexpr size_t first_middle_line = inset_line + 1;
constexpr int middle_line_count = 12;
constexpr size_t first_corner_line = first_middle_line + middle_line_count;
constexpr int corner_side = 4;

}  // namespace

void ContentBounds::remove_lines(Side side, int line_count) {
  int& edge = side == Side::bottom ? bottom : side == Side::top ? top : side == Side::left ? left : right;
  edge += side == Side::top || side == Side::left ? line_count : -line_count;
}

void ContentBounds::append_line(std::vector<uint32_t>& indices, Size size, Side side, int depth,
                                int sample_count) const {
  for (int i = 0; i < sample_count; ++i) {
    const auto position = int(int64_t{i} * (get_length(side) - 1) / (sample_count - 1));
    const int x = side == Side::left ? left + depth : side == Side::right ? right - 1 - depth : left + position;
    const int y = side == Side::top ? top + depth : side == Side::bottom ? bottom - 1 - depth : top + position;
    indices.push_back(uint32_t(y) * size.get_pitch() + x);
  }
}

Array<float> gather_values(const AnyImage& image, std::span<const uint32_t> indices) {
  return image.get_backend().get_pixel_ops().gather_pixels(image, Array<uint32_t>(image.get_backend(), indices));
}

double compute_fraction_near(std::span<const float> values, float value, float tolerance) {
  const auto is_near = [&](float sample) { return std::abs(sample - value) <= tolerance; };
  return double(std::ranges::count_if(values, is_near)) / double(values.size());
}

// Boyer-Moore majority vote.
float find_majority(std::span<const float> values) {
  float candidate = 0;
  int vote_count = 0;
  for (const float value : values) {
    if (vote_count == 0) candidate = value;
    vote_count += value == candidate ? 1 : -1;
  }
  return candidate;
}

float find_median(std::vector<float> values) {
  std::ranges::replace_if(values, [](float value) { return !std::isfinite(value); }, 0.F);
  const auto median = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, median);
  return *median;
}

BorderSample::BorderSample(const AnyImage& image, const ContentBounds& bounds) {
  std::vector<uint32_t> indices;
  for (const Side side : sides) bounds.append_line(indices, image.get_size(), side, 0, line_length);
  bounds.append_line(indices, image.get_size(), Side::bottom, 4 + bounds.get_depth(Side::bottom) / 200, line_length);
  const int width = bounds.right - bounds.left;
  const int height = bounds.bottom - bounds.top;
  const ContentBounds middle{bounds.left + width / 5, bounds.top + height / 5, bounds.right - width / 5, bounds.bottom};
  for (int row = 0; row < middle_line_count; ++row) {
    middle.append_line(indices, image.get_size(), Side::top, row * height / 20, line_length);
  }
  for (const int top : {bounds.top, bounds.bottom - corner_side}) {
    for (const int left : {bounds.left, bounds.right - corner_side}) {
      const ContentBounds corner{left, top, left + corner_side, top + corner_side};
      for (int row = 0; row < corner_side; ++row) {
        corner.append_line(indices, image.get_size(), Side::top, row, line_length / corner_side);
      }
    }
  }
  device_values_ = gather_values(image, indices);
}

std::span<const float> BorderSample::get_lines(size_t first, size_t line_count) {
  if (values_.empty()) values_ = device_values_.copy_to_vector();
  return std::span(values_).subspan(first * line_length, line_count * line_length);
}

std::span<const float> BorderSample::get_inset_line() { return get_lines(inset_line); }

std::optional<float> BorderSample::find_corner_value() {
  const std::span<const float> top = get_edge(Side::top);
  const std::span<const float> bottom = get_edge(Side::bottom);
  const bool are_equal = top[0] == top.back() && top[0] == bottom[0] && top[0] == bottom.back();
  if (are_equal && can_be_padding(top[0])) return top[0];
  for (size_t i = 0; i < 4; ++i) {
    const std::span<const float> corner = get_lines(first_corner_line + i);
    if (compute_fraction_near(corner, corner[0]) == 1 && can_be_padding(corner[0])) return corner[0];
  }
  return {};
}

float BorderSample::get_contrast(float value) {
  std::vector<float> distances;
  for (const float sample : get_lines(first_middle_line, middle_line_count)) {
    distances.push_back(std::abs(sample - value));
  }
  return find_median(std::move(distances));
}

bool BorderSample::can_be_padding(float value) {
  const std::span<const float> middle = get_lines(first_middle_line, middle_line_count);
  const auto other = std::ranges::find_if(middle, [&](float sample) { return sample != value; });
  const auto is_third_value = [&](float sample) { return sample != value && sample != *other; };
  return compute_fraction_near(middle, value) < 0.5 && std::ranges::any_of(middle, is_third_value);
}

}  // namespace limen
