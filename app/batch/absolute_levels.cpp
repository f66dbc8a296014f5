#include "app/batch/absolute_levels.hpp"

#include <algorithm>
#include <bit>
#include <format>

#include "app/base/file_error.hpp"
#include "gpu/core/measure.hpp"
#include "gpu/core/name_matching.hpp"
#include "gpu/recipe/step_order.hpp"

namespace limen::batch {
namespace {

/// Such as "mean" and "ring.sum_2", but not the densities of a stain, such as "mean_dab".
bool is_intensity_column(std::string_view name) {
  name.remove_prefix(name.find('.') + 1);
  const std::optional<size_t> measure =
      find_name(measure_names, name.substr(0, name.find_last_not_of("0123456789") + 1));
  return measure && is_intensity(Measure(*measure));
}

/// `is_density` is whether the step's gray image is an optical density, which is the same at every bit depth.
std::optional<Field> find_absolute_field(const Step& step, bool is_density) {
  const std::vector<Field> fields = get_step_fields(step);
  const bool has_channel = std::ranges::any_of(
      fields, [](const Field& field) { return field.param.scale == Scale::channel && field.value; });
  bool bounds_intensity = false;
  for (const Field& field : fields) {
    const Scale scale = field.param.scale;
    if (field.param.role == Role::column) bounds_intensity = is_intensity_column(field.text);
    if (field.param.role == Role::measure)
      bounds_intensity = is_intensity(Measure(int(*field.value))) && (has_channel || !is_density);
    const bool is_absolute = scale == Scale::measure || scale == Scale::column
                                 ? bounds_intensity
                                 : !is_density && (scale == Scale::intensity || scale == Scale::intensity_difference);
    if (is_absolute && field.value.value_or(0) != 0) return field;
  }
  return {};
}

}  // namespace

std::optional<std::string> find_absolute_level(const Recipe& recipe) {
  for (const Layer& layer : recipe.layers) {
    bool is_density = false;
    for (const Step& step : layer.steps) {
      if (const std::optional<Field> field = find_absolute_field(step, is_density))
        return std::format("{} {}={}", get_step_info(step).id, field->param.key, field->format_value());
      is_density |= find_role_field(step, Role::white).has_value();
    }
  }
  return {};
}

std::string get_pixel_type_name(const ImageInfo& info) {
  // Calibrated values mean the same however they are stored.
  if (info.value_unit)
    return info.value_unit->empty() ? "calibrated" : "calibrated in " + escape_non_printable(*info.value_unit);
  if (info.sample_kind == SampleKind::floating_point) return "float";
  return std::format("{}-bit{}", std::bit_ceil(unsigned(std::max(info.bits_per_sample, 8))),
                     info.sample_kind == SampleKind::signed_integer ? " signed" : "");
}

}  // namespace limen::batch
