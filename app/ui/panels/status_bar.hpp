#pragma once

#include "app/model/session/session.hpp"
#include "app/render/image_renderer.hpp"
#include "app/ui/commands.hpp"
#include "app/ui/view_state.hpp"

namespace limen::gui {

struct StatusBarContext {
  Session& session;
  const ImageRenderer& renderer;
  const ViewState& state;
  const CommandDispatcher& commands;
};

/// The hovered pixel, the running operation, the zoom and the display path. Throws DeviceError.
void draw_status_bar(Ui& ui, const StatusBarContext& context, const Rect& area);

}  // namespace limen::gui
