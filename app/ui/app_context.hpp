#pragma once

#include "app/model/persistence/session_autosaver.hpp"
#include "app/model/preview/preview_queries.hpp"
#include "app/model/sheet/batch_grid.hpp"
#include "app/render/image_renderer.hpp"
#include "app/ui/commands.hpp"
#include "app/ui/dialogs/file_chooser.hpp"
#include "app/ui/view_state.hpp"

namespace limen::gui {

/// Owns everything that the panels use. Only the frame loop, the commands and the report see all of it.
struct AppContext {
  Session session;
  ImageRenderer renderer;
  /// For the left side of the split view.
  ImageRenderer original_renderer{renderer.get_interop_error()};
  PreviewQueries queries{session};
  BatchGrid sheet{session.documents, session.compute, session.scheduler};
  SessionAutosaver autosaver{session, StateDirectory::get_default_path()};
  FileChooser file_chooser{session.event_queue, session.scheduler};
  CommandDispatcher commands{*this};
  ViewState state = {};
  bool should_quit = false;
};

}  // namespace limen::gui
