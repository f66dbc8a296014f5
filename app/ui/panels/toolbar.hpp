#pragma once

#include "app/model/persistence/session_autosaver.hpp"
#include "app/ui/commands.hpp"
#include "app/ui/view_state.hpp"

namespace limen::gui {

struct ToolbarContext {
  DocumentList& documents;
  /// Null unless it has an image.
  const Preview* preview;
  NoticeList& notices;
  DocumentLoader& loader;
  SessionAutosaver& autosaver;
  ViewState& state;
  const CommandDispatcher& commands;
};

/// The menus, undo and redo, and the view selector.
void draw_toolbar(Ui& ui, const ToolbarContext& context, const Rect& area);

}  // namespace limen::gui
