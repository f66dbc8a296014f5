#include "gpu/filters/objects/selection.hpp"

#include <format>

#include "gpu/analysis/measurements.hpp"
#include "gpu/core/error.hpp"
#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {

void ObjectLimits::check_limits(std::string_view step) const {
  const int dimension = get_dimension(measure);
  for (const std::optional<Quantity>& bound : {min, max}) {
    if (!bound || bound->unit == Unit{} ||
        (dimension > 0 && (bound->unit.power == 0 || bound->unit.power == dimension)))
      continue;
    constexpr std::array hints{"write a bare number", "use a length such as um, or px",
                               "use an area such as um2, or px"};
    throw RecipeError(std::format("{}: the unit {} does not suit measure={}; {}", step, format_unit(bound->unit),
                                  get_measure_info(measure).name, hints.at(dimension)));
  }
  if (min && max && min->unit == max->unit) check_bounds(step, "min", min->value, "max", max->value);
}

Array<double> ObjectLimits::measure_values(const StepResult& step_result) const {
  const bool has_explicit_channel = channel && is_intensity(measure);
  if (has_explicit_channel && size_t(*channel) > step_result.source.channels.size()) {
    throw StepError(std::format("there is no channel {} to measure: the image has {}", *channel,
                                step_result.source.channels.size()));
  }
  MultiChannelImage source = step_result.source;
  if (!has_explicit_channel) {
    source = {{step_result.unfiltered.get_image()}, false, step_result.unfiltered.get_valid_mask()};
    source.value_offset = step_result.source.value_offset;
  }
  const MeasureRequest request{measure, has_explicit_channel ? *channel - 1 : 0};
  return measure_in_file_units(step_result.mask.get_label_map(), source, step_result.pixel_size, {&request, 1}).front();
}

BitMask ObjectLimits::select_objects(const StepResult& step_result, std::string_view step) const {
  if (!min && !max) return step_result.mask.get_bits();
  const bool is_shifted = get_measure_info(measure).dimension == Dimension::intensity;
  const double origin = is_shifted ? step_result.source.value_offset : 0;
  // A bound has float precision, so widen it to include every double that rounds to it.
  const auto resolve_bound = [&](const std::optional<Quantity>& bound, std::string_view key, float outward) -> double {
    if (!bound) return outward;
    const auto value =
        float(convert_quantity(*bound, measure, step_result.get_scale(), std::format("{}: {}", step, key)) - origin);
    return origin + (double(value) + std::nextafter(value, outward)) / 2;
  };
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const double low = resolve_bound(min, "min", -infinity);
  const double high = resolve_bound(max, "max", infinity);
  if (low > high) throw StepError(std::format("{}: on this image min is above max; swap them", step));
  return step_result.gray.get_backend().get_object_ops().select_objects_in_range(
      step_result.mask.get_label_map(), measure_values(step_result), low, high);
}

BitMask DropObjects::apply_filter(const StepResult& step_result) const {
  return min || max ? step_result.mask.get_bits() - select_matching_objects(step_result) : step_result.mask.get_bits();
}

}  // namespace limen
