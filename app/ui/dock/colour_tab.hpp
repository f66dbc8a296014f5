#pragma once

#include <chrono>
#include <optional>

#include "app/render/gl_objects.hpp"
#include "app/ui/editor_context.hpp"

namespace limen::gui {

/// The image's hue-saturation histogram, with the HSV range as a draggable box and a button that copies its OpenCV
/// code.
class ColourTab {
 public:
  /// Requires a displayed RGB image. After a drag it waits up to `timeout` for the new preview.
  void draw_tab(Ui& ui, const EditorContext& editor, Rect header, Rect body, std::chrono::microseconds timeout);

 private:
  /// The drag's target, with the range and the pointer position at its start.
  struct DragState {
    enum class Target { new_box, box, edges };

    Target target = Target::new_box;
    /// -1 for the low edge, 1 for the high one, 0 for neither.
    int hue_edge = 0;
    int saturation_edge = 0;
    Step step = {};
    ImVec2 start = {};
  };

  static DragState make_drag_state(const Ui& ui, const Rect& plot, const Step* step);
  Step compute_dragged_range(const Rect& plot) const;
  void draw_colour_histogram(const Rect& plot, const ColourHistogram* counts);

  DragState drag_;
  std::optional<Texture> texture_;
};

}  // namespace limen::gui
