#pragma once

#include "app/ui/editor_context.hpp"
#include "app/ui/panels/add_step_menu.hpp"
#include "app/ui/panels/level_editor.hpp"

namespace limen::gui {

/// The current image's steps. It has no step-specific code: all controls are generated from step metadata.
class StepsPanel {
 public:
  void draw_panel(Ui& ui, const EditorContext& editor, const Rect& area);

 private:
  AddStepMenu add_menu_;
  LevelEditor level_editor_;
};

}  // namespace limen::gui
