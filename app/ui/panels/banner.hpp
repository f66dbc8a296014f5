#pragma once

#include <string>

#include "app/model/persistence/session_autosaver.hpp"
#include "app/model/sheet/batch_grid.hpp"
#include "app/ui/toolkit/ui.hpp"
#include "app/ui/view_state.hpp"

namespace limen::gui {

struct BannerContext {
  DocumentList& documents;
  const PreviewController& previews;
  DocumentLoader& loader;
  BatchGrid& sheet;
  SessionAutosaver& autosaver;
  const ViewState& state;
};

/// Draws one line over the top of `area`: a hint for the active tool, the inspected step, or an offer to apply the
/// contact sheet's steps, to group files or to restore a session.
void draw_banner(Ui& ui, const BannerContext& context, const Rect& area);

/// Such as "cells.tif and 2 more".
std::string describe_session(const std::filesystem::path& image_name, size_t image_count);
/// Such as "3 hours ago".
std::string describe_age(EditTime time);

}  // namespace limen::gui
