#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "app/model/editing/slider_scale.hpp"
#include "app/ui/editor_context.hpp"

namespace limen::gui {

/// The first controls of a global threshold's card: its level in file units, and the method that finds it.
class LevelEditor {
 public:
  /// `threshold` satisfies has_level(), and `editor` has a preview of its layer. Returns the keys of the parameters
  /// that need no other control.
  std::vector<std::string_view> edit_level(Ui& ui, Column& column, const EditorContext& editor, Step& threshold);
  /// In place of edit_level() while there is no preview, as after a device error. Keeps a drag of the level going.
  void continue_drag(Ui& ui, Column& column, Step& threshold);

 private:
  /// How the slider that is being dragged sets a parameter.
  struct LevelDrag {
    SliderScale scale;
    std::string_view key;
    /// The level at which the parameter is 0.
    double origin;
  };

  void draw_level(Ui& ui, Column& column, const EditorContext& editor, Step& threshold);
  void draw_method_list(Ui& ui, Column& column, const EditorContext& editor, Step& threshold);

  /// The method whose level is marked while the threshold is manual.
  Step last_method_ = make_default_steps().front();
  /// See get_level_key(). It is kept during a drag, so that the sliders of the two bounds do not change places.
  std::string_view level_key_;
  std::optional<LevelDrag> drag_;
};

}  // namespace limen::gui
