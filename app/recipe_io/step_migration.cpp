#include "app/recipe_io/step_migration.hpp"

#include <algorithm>
#include <vector>

#include "gpu/core/name_matching.hpp"
#include "gpu/filters/global/histogram_threshold.hpp"
#include "gpu/recipe/fields.hpp"

namespace limen {

Step migrate_step(Step step, std::span<const std::string> keys) {
  const std::vector<std::string_view> stored_keys(keys.begin(), keys.end());
  std::vector<std::string_view> missing_keys;
  for (const Field& field : get_step_fields(step)) {
    if (!find_name(stored_keys, field.param.key)) missing_keys.push_back(field.param.key);
  }
  // Limen writes every parameter, so a step that lacks exactly the newer ones was saved by 0.1.0.
  const bool is_hysteresis = get_step_info(step).id == "hysteresis";
  const std::vector newer_keys =
      is_hysteresis ? std::vector{scope_param.key, exclusion_param.key} : std::vector{exclusion_param.key};
  if (missing_keys == newer_keys && get_step_info(step).id != "pores") {
    set_parameter_value(step, exclusion_param.key, double(Exclusion::none));
    if (is_hysteresis) set_parameter_value(step, scope_param.key, double(Scope::plane));
  }
  return add_native_units(step);
}

}  // namespace limen
