#include "app/model/session/session.hpp"

namespace limen::gui {

void Session::process_results() {
  event_queue.run_pending_callbacks();
  loader.choose_initial_plane();
  previews.process_results();
  notices.remove_expired_notices(std::chrono::steady_clock::now());
}

bool Session::is_busy() const {
  const Document* document = documents.get_current_document();
  return tasks.is_busy() || previews.is_preview_pending() || previews.is_preview_stale() ||
         (document && document->needs_initial_plane);
}

std::optional<Activity> Session::get_activity() const {
  return tasks.get_activity().or_else([&] { return previews.get_activity(); });
}

void Session::cancel_activity() {
  if (tasks.get_activity()) {
    tasks.cancel_activities();
  } else {
    previews.cancel_preview();
  }
}

}  // namespace limen::gui
