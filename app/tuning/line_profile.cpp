#include "app/tuning/line_profile.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "gpu/dispatch/cpu_backend.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {

double LineSegment::compute_length(const PixelSize& pixel_size) const {
  return std::hypot((end.x - start.x) * pixel_size.width, (end.y - start.y) * pixel_size.height);
}

double LineSegment::compute_angle(const PixelSize& pixel_size) const {
  return std::atan2((start.y - end.y) * pixel_size.height, (end.x - start.x) * pixel_size.width) * 180 /
         std::numbers::pi;
}

LineProfile compute_line_profile(const StepResult& step_result, const AnyImage& surface, const LineSegment& line,
                                 int max_sample_count) {
  const int count = int(std::clamp<double>(std::ceil(line.compute_length()) + 1, 2, max_sample_count));
  const Point step{(line.end.x - line.start.x) / (count - 1), (line.end.y - line.start.y) / (count - 1)};
  const Warp warp{.source_size = step_result.gray.get_size(),
                  .size = {count, 1},
                  .to_source = {step, {}, {line.start.x - step.x / 2, line.start.y - step.y / 2}},
                  .is_permutation = false};
  PixelOps& pixels = step_result.gray.get_backend().get_pixel_ops();
  const auto read_bits = [&](const BitMask& mask) {
    const BitMask samples = pixels.warp_mask(mask, warp).transfer_to_backend(get_cpu_backend());
    std::vector<bool> bits(count);
    for (int i = 0; i < count; ++i) bits[i] = samples.get_view()(i, 0);
    return bits;
  };
  const std::vector<bool> is_valid = read_bits(step_result.gray.get_valid_mask());
  const auto read_values = [&](const AnyImage& image) {
    const std::vector<float> samples =
        std::get<Image<float>>(convert_to_float(pixels.warp_image(image, {}, warp))).copy_to_vector();
    std::vector<double> values(count);
    for (int i = 0; i < count; ++i) values[i] = is_valid[i] ? samples[i] + step_result.value_offset : NAN;
    return values;
  };
  return {read_values(step_result.gray.get_image()), surface ? read_values(surface) : std::vector<double>(),
          step_result.mask ? read_bits(step_result.mask.get_bits()) : std::vector<bool>()};
}

}  // namespace limen
