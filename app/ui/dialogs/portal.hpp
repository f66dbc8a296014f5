#pragma once

#include <stop_token>

#include "app/ui/dialogs/file_request.hpp"

namespace limen::gui {

struct PortalResponse {
  enum class Status {
    accepted,
    cancelled,
    /// Response code 2. The portal sends it when its back end fails, and GTK's back end when Esc closes the dialog.
    aborted,
    /// No portal can show this dialog, or it exited, or `stop` was requested.
    unavailable,
  };

  Status status = Status::unavailable;
  /// At least one, if accepted.
  std::vector<std::filesystem::path> paths = {};
};

/// Shows the desktop portal's file dialog and blocks until it closes. `stop` closes the dialog.
PortalResponse show_portal_dialog(const FileRequest& request, const std::stop_token& stop);

}  // namespace limen::gui
