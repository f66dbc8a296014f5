#pragma once

#include "gpu/filters/family.hpp"

namespace limen {

inline constexpr std::array<std::string_view, 3> exclusion_names{"none", "padding", "surroundings"};
inline constexpr Param exclusion_param =
    Param::make_choice("exclude", exclusion_names,
                       "Padding is a frame, a data bar or constant corners; "
                       "surroundings are those and the dark around a convex sample")
        .copy_with_role(Role::exclusion);

/// Removes the pixels specified by `exclusion` from `step_result.region`, as if a region step had preceded the gray
/// steps.
void apply_exclusion(StepResult& step_result, Exclusion exclusion);

}  // namespace limen
