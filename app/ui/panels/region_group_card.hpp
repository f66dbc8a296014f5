#pragma once

#include "app/model/document/step_list.hpp"
#include "app/ui/toolkit/layout.hpp"

namespace limen::gui {

/// Draws one card for the region steps of `list`, if there are many, as after an import. Returns whether it replaces
/// their own cards. It may remove those steps.
bool draw_region_group_card(Ui& ui, Column& column, StepList& list);

}  // namespace limen::gui
