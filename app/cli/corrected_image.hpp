#pragma once

#include "app/batch/request.hpp"

namespace limen::cli {

/// Keeps manual corrections from other images than their own. If the recipe is that of an exported image, `origin` says
/// which that is, and other inputs run without them. Otherwise this throws Error unless there is only one input.
void bind_corrections(batch::Request& request, const std::optional<Provenance>& origin);

}  // namespace limen::cli
