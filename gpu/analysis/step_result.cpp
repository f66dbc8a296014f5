#include "gpu/analysis/step_result.hpp"

#include <algorithm>
#include <ranges>

#include "gpu/core/formatting.hpp"
#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {

Mask::Mask(const LabelMap& label_map, Connectivity connectivity, ObjectAttributes attributes)
    : bits_(label_map.mask),
      connectivity_(connectivity),
      attributes_(std::make_shared<const ObjectAttributes>(std::move(attributes))) {
  label_map_.get_value([&] { return label_map; });
}

const ObjectAttributes& Mask::get_attributes() const {
  static const ObjectAttributes no_attributes;
  return attributes_ ? *attributes_ : no_attributes;
}

uint64_t Mask::get_pixel_count() const {
  return pixel_count_.get_value([&] { return count_set_pixels(bits_); });
}

const LabelMap& Mask::get_label_map() const {
  return label_map_.get_value([&] {
    LabelMap label_map = bits_.get_backend().get_object_ops().label_objects(bits_, connectivity_);
    bits_.get_backend().synchronize_stream();  // Other threads may read the cached result.
    return label_map;
  });
}

Image<uint32_t> Mask::make_label_image() const {
  return bits_.get_backend().get_object_ops().make_label_image(get_label_map());
}

std::string format_estimates(std::span<const Estimate> estimates) {
  const auto format_estimate = [](const Estimate& estimate) {
    return std::string(estimate.name) + ": " + estimate.value;
  };
  return join_strings(estimates | std::views::transform(format_estimate), "; ");
}

BitMask Region::make_mask() const { return excluded ? restrict_mask(~excluded, included) : included; }

std::optional<int> StepResult::find_channel_number() const {
  const auto channel =
      std::ranges::find(source.channels, unfiltered.get_image().get_data_address(), &AnyImage::get_data_address);
  return channel == source.channels.end() ? std::nullopt : std::optional(int(channel - source.channels.begin()) + 1);
}

void StepResult::set_source_channel(const GrayImage& channel) {
  unfiltered = channel;
  value_offset = source.value_offset;
  apply_gray_steps = nullptr;
  get_stack_histogram = nullptr;
  const BitMask region_mask = region.make_mask();
  gray = region_mask ? GrayImage(channel.get_image(), restrict_mask(region_mask, channel.get_valid_mask())) : channel;
}

}  // namespace limen
