#include "gpu/filters/labels/import_labels.hpp"

#include <algorithm>
#include <bit>
#include <format>

#include "gpu/analysis/channel_selection.hpp"
#include "gpu/core/error.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/filters/geometry/geometry.hpp"
#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

/// Whether the image in use is the default gray mix of an RGB image, in which different colours would merge.
bool is_default_gray_mix(const StepResult& step_result) {
  return !step_result.has_channel_step && !step_result.apply_gray_steps && !step_result.find_channel_number();
}

/// Integer files are stored exactly if they have a value offset, or else below 2^24.
void check_exact_values(const StepResult& step_result) {
  const double magnitude = std::max(-step_result.gray.get_value_range().low, step_result.gray.get_value_range().high);
  if (step_result.value_offset != 0 || magnitude < 0x1p24) return;
  throw StepError(std::format(
      "import-labels: values reach {}, and from 16777216 on different labels would merge; renumber the labels from 1",
      format_number(magnitude)));
}

/// Gray that is stored as RGB has its gray values. Colours have their keys, such as 0xRRGGBB.
std::vector<double> decode_colour_keys(const std::vector<uint64_t>& keys, int channel_bits) {
  const uint64_t gray_step = 1 + (uint64_t{1} << channel_bits) + (uint64_t{1} << 2 * channel_bits);
  const bool is_gray = std::ranges::all_of(keys, [&](uint64_t key) { return key % gray_step == 0; });
  std::vector<double> values;
  values.reserve(keys.size());
  for (const uint64_t key : keys) values.push_back(double(is_gray ? key / gray_step : key));
  return values;
}

Mask import_colours(const StepResult& step_result) {
  const std::span<const AnyImage> rgb = std::span(step_result.source.channels).first(3);
  if (rgb[0].is_float()) {
    throw StepError("import-labels: the colours of a float RGB image cannot be labels; put a 'channel' step before it");
  }
  const KeyedLabelMap labels =
      step_result.gray.get_backend().get_object_ops().label_values(rgb, step_result.gray.get_valid_mask(), 0);
  const int channel_bits = std::holds_alternative<Image<uint8_t>>(rgb[0]) ? 8 : 16;
  return {labels.map, Connectivity::eight, {{}, decode_colour_keys(labels.keys.copy_to_vector(), channel_bits)}};
}

Mask import_values(const StepResult& step_result) {
  const AnyImage image = step_result.gray.get_image();
  if (image.is_float() && step_result.gray.get_valid_pixel_count() > 0) check_exact_values(step_result);
  const KeyedLabelMap labels = image.get_backend().get_object_ops().label_values(
      {&image, 1}, step_result.gray.get_valid_mask(), float(-step_result.value_offset));
  std::vector<double> values;
  values.reserve(labels.keys.get_size());
  for (const uint64_t key : labels.keys.copy_to_vector()) {
    values.push_back((image.is_float() ? std::bit_cast<float>(uint32_t(key)) : double(key)) + step_result.value_offset);
  }
  return {labels.map, Connectivity::eight, {{}, std::move(values)}};
}

Mask import_objects(const StepResult& labels) {
  return is_default_gray_mix(labels) ? import_colours(labels) : import_values(labels);
}

/// The label image as if it were the input, with the geometry and the valid pixels of `step_result`.
StepResult align_label_image(const StepResult& step_result, const std::string& file) {
  if (!step_result.label_image) throw StepError(std::format("import-labels: file={} has not been read", file));
  StepResult labels;
  labels.source = step_result.label_image->transfer_to_backend(step_result.gray.get_backend());
  labels.set_source_channel(extract_gray_image(labels.source, {}));
  Warp warp = step_result.get_warp();
  warp.interpolates = false;
  apply_warp(labels, warp);
  labels.gray = GrayImage(labels.gray.get_image(),
                          restrict_mask(labels.gray.get_valid_mask(), step_result.gray.get_valid_mask()));
  return labels;
}

}  // namespace

void ImportLabels::apply_step(StepResult& step_result) const {
  if (file.empty() && step_result.get_warp().interpolates)
    throw StepError("import-labels: 'rotate' has blended the labels; give it interpolation=nearest");
  step_result.mask = import_objects(file.empty() ? step_result : align_label_image(step_result, file));
  set_note_if_empty(step_result, "no valid pixel has a non-zero value");
}

}  // namespace limen
