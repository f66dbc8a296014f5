#pragma once

#include "app/ui/editor_context.hpp"

namespace limen::gui {

/// Whether the step has limits on columns, which the tab can plot.
bool is_class_entry(const StepEntry& entry);

/// A scatter plot of the objects by the columns of one class, whose limits are a box that can be drawn and dragged.
class ClassesTab {
 public:
  void draw_tab(Ui& ui, const EditorContext& editor, Rect header, Rect body);

 private:
  struct Plot;

  /// Null if the layer has no class.
  StepEntry* draw_class_choice(Ui& ui, const EditorContext& editor, Rect& header);
  void drag_limits(Ui& ui, const EditorContext& editor, const Plot& plot, Step& step);

  int step_id_ = -1;
  /// Of the drag in progress: the bound that it moves, as an index of the box's sides, or none for a new box.
  std::optional<size_t> dragged_side_;
};

}  // namespace limen::gui
