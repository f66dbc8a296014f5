#pragma once

#include "app/model/session/opening.hpp"
#include "app/recipe_io/provenance.hpp"

namespace limen::gui {

/// If `opened` contains only a mask or label image that Limen exported to `path`, replaces it by the source image and
/// recipe, and returns the provenance. If the source image cannot be opened, `opened` contains only the recipe.
std::optional<Provenance> resolve_provenance(const std::filesystem::path& path, OpenResult& opened);

}  // namespace limen::gui
