#include "app/model/preview/preview_controller.hpp"

#include <algorithm>

namespace limen::gui {

void PreviewController::update_preview(std::chrono::microseconds timeout) {
  const bool starts_preview = is_preview_stale();
  if (starts_preview) {
    if (!is_preview_pending()) start_time_ = std::chrono::steady_clock::now();
    posted_request_ = make_current_request();
    posted_options_ = make_preview_options();
    preview_worker_.post_request(*posted_request_, posted_options_);
  } else if (posted_request_ && !documents_->get_current_document()) {
    posted_request_.reset();
    preview_.reset();
    preview_worker_.release_image();
  }
  accept_preview(preview_worker_.take_preview(starts_preview ? timeout : std::chrono::microseconds()));
}

const Preview* PreviewController::get_preview() const {
  const Document* document = documents_->get_current_document();
  return preview_ && document && preview_->request.image == document->file ? &*preview_ : nullptr;
}

const Preview* PreviewController::get_displayed_preview() const {
  const Preview* preview = get_preview();
  return preview && preview->has_image() ? preview : nullptr;
}

bool PreviewController::is_preview_pending() const {
  return posted_request_ && !(preview_ && preview_->request == posted_request_ && preview_->options == posted_options_);
}

bool PreviewController::is_preview_stale() const {
  return documents_->get_current_document() &&
         (make_current_request() != posted_request_ || make_preview_options() != posted_options_);
}

std::optional<Activity> PreviewController::get_activity() const {
  if (!is_preview_pending()) return {};
  return Activity{"Working…", preview_worker_.get_fraction_done(), start_time_};
}

void PreviewController::fall_back_to_cpu(const std::string& reason) {
  if (const Document* document = documents_->get_current_document()) {
    compute_->get_evaluator().move_to_cpu(*document->file, reason);
  }
  update_preview();
}

PreviewOptions PreviewController::make_preview_options() const {
  const Document& document = *documents_->get_current_document();
  PreviewOptions options = requested_outputs_;
  options.layer_index = document.layers.get_selected_index();
  options.composite_channels = document.composite.list_drawn_channels();
  const std::span<const StepEntry> steps = document.get_steps().get_entries();
  const auto inspected = std::ranges::find(steps, document.inspected_step_id, &StepEntry::id);
  if (inspected != steps.end() && inspected->is_enabled) {
    // The geometry steps are shown together, so that the displayed image has the size of the result.
    const auto end = std::find_if(inspected + 1, steps.end(), [](const StepEntry& step) {
      return get_step_family(step.filter) != Family::geometry;
    });
    options.inspected_step_count = document.get_steps().count_enabled_before(end - steps.begin());
  }
  return options;
}

void PreviewController::accept_preview(std::optional<Preview> preview) {
  if (preview) {
    start_time_ = std::chrono::steady_clock::now();
    if (Document* document = documents_->find_document(*preview->request.image)) {
      document->is_unreadable = !preview->has_image();
      preview_ = std::move(preview);
    }
  }
  // Results on a GPU that has failed cannot be read. The request has changed too, so they will be replaced.
  if (preview_ && preview_->has_image() && !preview_->evaluation.get_backend().is_host() &&
      compute_->choose_image_backend(*preview_->request.image) == BackendChoice::cpu) {
    preview_.reset();
  }
}

}  // namespace limen::gui
