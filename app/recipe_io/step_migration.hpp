#pragma once

#include <span>
#include <string>

#include "gpu/recipe/step.hpp"

namespace limen {

/// Adjusts a `step` loaded from a recipe file or saved session to preserve its behaviour in Limen 0.1.0. `keys` are the
/// parameter keys present in the file.
Step migrate_step(Step step, std::span<const std::string> keys);

}  // namespace limen
