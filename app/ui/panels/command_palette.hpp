#pragma once

#include <string>

#include "app/ui/editor_context.hpp"

namespace limen::gui {

/// A pop-up that finds any command, output, preset or step by a few typed letters.
class CommandPalette {
 public:
  /// `editor` is null without an image, and invalid afterwards: a command may close the image.
  void draw_palette(Ui& ui, const CommandDispatcher& commands, ViewState& state, const EditorContext* editor);

 private:
  std::string query_;
  size_t selected_index_ = 0;
};

}  // namespace limen::gui
