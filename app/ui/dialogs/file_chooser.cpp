#include "app/ui/dialogs/file_chooser.hpp"

#include <GLFW/glfw3.h>

#include <utility>

namespace limen::gui {
namespace {

/// A second request within this time is treated as a double click or key repeat, not as evidence that no dialog
/// appeared.
constexpr std::chrono::seconds portal_start_timeout(3);

bool has_keyboard_focus() { return glfwGetWindowAttrib(glfwGetCurrentContext(), GLFW_FOCUSED) != 0; }

}  // namespace

void FileChooser::request_paths(FileRequest request) {
  if (dialog_) return;
  // The portal is another process, with another working directory.
  std::error_code ignored;
  request.directory = std::filesystem::absolute(request.directory.empty() ? "." : request.directory, ignored);
  if (portal_call_) {
    if (std::chrono::steady_clock::now() - portal_call_->start_time < portal_start_timeout) return;
    portal_call_->stop.request_stop();
    portal_call_.reset();
    dialog_.emplace(std::move(request));
    return;
  }
  portal_call_ = PortalCall{.had_focus = has_keyboard_focus()};
  portal_call_->stop = portal_queue_.post_task([this, request = std::move(request)](const std::stop_token& stop) {
    event_queue_->post_callback([this, request, stop, response = show_portal_dialog(request, stop)] {
      if (!stop.stop_requested()) handle_response(request, response);
    });
  });
}

void FileChooser::handle_response(const FileRequest& request, const PortalResponse& response) {
  using enum PortalResponse::Status;
  const bool was_shown = portal_call_->has_lost_focus;
  portal_call_.reset();
  const bool is_repeated_abort = std::exchange(was_aborted_, response.status == aborted);
  if (response.status == accepted) return request.on_chosen(response.paths);
  // An abort after a dialog was shown is usually Esc. Twice in a row, it may be a back end that crashes.
  const bool is_cancelled =
      response.status == cancelled || (response.status == aborted && was_shown && !is_repeated_abort);
  if (is_cancelled) return;
  was_aborted_ = false;
  dialog_.emplace(request);
}

void FileChooser::draw_dialog(Ui& ui) {
  if (portal_call_ && portal_call_->had_focus && !has_keyboard_focus()) portal_call_->has_lost_focus = true;
  if (dialog_ && !dialog_->draw_dialog(ui)) dialog_.reset();
}

}  // namespace limen::gui
