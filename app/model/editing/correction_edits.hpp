#pragma once

#include "app/model/document/step_list.hpp"
#include "gpu/filters/manual/correction.hpp"

namespace limen::gui {

/// Those of the enabled steps. Text that does not parse has none.
std::vector<Correction> collect_corrections(const StepList& steps);

/// Appends `correction` to the layer's list, which it adds if there is none. Its points are on the displayed image,
/// which `warp` made from the file's.
void add_correction(StepList& steps, Correction correction, const Warp& warp);

/// Such as "2 cuts, 1 deletion", for the value of a parameter with Role::corrections.
std::string describe_corrections(std::string_view text);

}  // namespace limen::gui
