#pragma once

#include <optional>
#include <string>

#include "app/ui/toolkit/ui.hpp"
#include "gpu/recipe/step.hpp"

namespace limen::gui {

/// A button that opens a searchable menu of all steps.
class AddStepMenu {
 public:
  /// Returns the step chosen.
  std::optional<Step> draw_menu_button(Ui& ui, const Rect& box);

 private:
  std::string query_;
};

}  // namespace limen::gui
