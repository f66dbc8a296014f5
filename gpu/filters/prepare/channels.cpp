#include "gpu/filters/prepare/channels.hpp"

#include <cmath>

#include "gpu/ops/operators.hpp"

namespace limen {

void GrayMix::apply_step(StepResult& step_result) const {
  std::array<AnyImage, 3> rgb = get_rgb_channels(step_result.source, info.id);
  const auto convert_to_thousandths = [](float weight) { return int(std::lround(weight * 1000.0)); };
  const ChannelWeights weights{convert_to_thousandths(red), convert_to_thousandths(green),
                               convert_to_thousandths(blue)};
  if (red < 0 || green < 0 || blue < 0 || weights.red + weights.green + weights.blue > 1000) {
    for (AnyImage& channel : rgb) channel = convert_to_float(channel);
  }
  step_result.set_source_channel(mix_rgb_channels(rgb, get_rgb_validity(step_result.source, weights), weights));
  step_result.has_channel_step = true;
}

}  // namespace limen
