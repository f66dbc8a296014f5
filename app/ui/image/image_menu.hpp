#pragma once

#include <optional>

#include "app/ui/editor_context.hpp"

namespace limen::gui {

/// The image's context menu.
class ImageMenu {
 public:
  /// With `opens`, the menu opens at the pointer, for the hovered pixel. Throws DeviceError.
  void draw_image_menu(Ui& ui, const EditorContext& editor, bool opens);

 private:
  ImVec2 position_;
  /// The value of the threshold's input at that pixel.
  std::optional<double> pixel_value_;
};

}  // namespace limen::gui
