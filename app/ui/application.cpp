#include "app/ui/application.hpp"

#include <GLFW/glfw3.h>
#include <imgui_internal.h>

#include <cstdlib>

#include "app/ui/commands.hpp"
#include "app/ui/panels/banner.hpp"
#include "app/ui/panels/copy_steps_bar.hpp"
#include "app/ui/panels/gallery_panel.hpp"
#include "app/ui/panels/image_details.hpp"
#include "app/ui/panels/notice_stack.hpp"
#include "app/ui/panels/results_panel.hpp"
#include "app/ui/panels/status_bar.hpp"
#include "app/ui/panels/tool_rail.hpp"
#include "app/ui/panels/toolbar.hpp"
#include "app/ui/report.hpp"
#include "app/ui/toolkit/layout.hpp"
#include "app/ui/toolkit/splitter.hpp"

namespace limen::gui {
namespace {

/// How long a frame waits for the job that it started: most of a frame period at 60 Hz.
constexpr std::chrono::milliseconds preview_timeout(14);

std::string read_environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

std::string get_interop_disabled_reason() {
  return read_environment_variable("LIMEN_INTEROP") == "0" ? "LIMEN_INTEROP=0 turns interop off." : "";
}

/// Cuts a strip of `length` off `remaining`, and draws a 1-pixel separator between them.
Rect split_off_panel(Rect& remaining, Rect (Rect::*cut_strip)(float), float length) {
  const Rect strip = (remaining.*cut_strip)(length);
  const Rect line = (remaining.*cut_strip)(1);
  ImGui::GetBackgroundDrawList()->AddRectFilled(line.get_min_corner(), line.get_max_corner(), palette::line);
  return strip;
}

}  // namespace

Application::Application(NativeWindow& window, const WindowRequest& request)
    : window_(&window),
      host_(window),
      context_{Session(request.backend, request.recipe, glfwPostEmptyEvent),
               ImageRenderer(get_interop_disabled_reason())},
      report_path_(read_environment_variable("LIMEN_WINDOW_REPORT")) {
  context_.session.loader.set_initial_pixel_size({request.pixel_size, request.adopts_dpi});
  context_.session.loader.open_paths(request.paths);
}

void Application::run_event_loop() {
  while (true) {
    prepare_frame();
    draw_frame();
    present_frame();
    if (context_.should_quit || glfwWindowShouldClose(window_->get_handle())) break;
    wait_for_events();
  }
  record_edits();
  // A save may still be running; the destructors wait for it.
  glfwHideWindow(window_->get_handle());
}

void Application::wait_for_events() {
  if (!ui_.redraw_delay) return glfwWaitEvents();
  if (*ui_.redraw_delay > 0) glfwWaitEventsTimeout(*ui_.redraw_delay);
}

void Application::prepare_frame() {
  Session& session = context_.session;
  if (context_.state.tab == Tab::performance) latency_meter_.begin_frame(session.previews);
  glfwPollEvents();
  session.process_results();
  session.loader.open_paths(host_.take_dropped_paths(), /*restores_provenance=*/true);

  const bool is_text_input_active = ImGui::GetIO().WantTextInput;
  const std::optional<KeyPress> press = host_.begin_frame(ui_);
  context_.state.copies_rows = context_.state.selects_all_rows = false;
  if (press && !is_text_input_active && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup))
    context_.commands.run_shortcut(*press);
  cancel_gestures_on_image_change();
  context_.queries.begin_frame(ImGui::IsAnyMouseDown());
  sheet_.begin_frame();
  if (!session.documents.get_current_document() || context_.state.shows_gallery) context_.sheet.hide_grid();
  try {
    draw_panels();
  } catch (const DeviceError& error) {
    context_.renderer.clear_scene();
    context_.original_renderer.clear_scene();
    session.previews.fall_back_to_cpu(error.what());
  }
  context_.file_chooser.draw_dialog(ui_);
  context_.queries.end_frame();
  // Recording only after the button is released makes an entire drag one undo entry.
  if (!ImGui::IsAnyMouseDown()) record_edits();
  if (session.previews.is_preview_stale()) ui_.schedule_redraw(0);
  host_.end_frame(ui_);
  window_->set_title(session.documents.get_current_document()
                         ? session.documents.get_current_document()->get_name() + " - Limen"
                         : "Limen");
}

/// A shortcut or a completed open may change the current image during a drag.
void Application::cancel_gestures_on_image_change() {
  const Document* document = context_.session.documents.get_current_document();
  const Preview* preview = context_.session.previews.get_displayed_preview();
  if (preview && std::exchange(line_warp_, preview->final_result.get_warp()) != preview->final_result.get_warp())
    context_.state.line.reset();
  if (!document || document->location.path.native() == gesture_image_path_.native()) return;
  gesture_image_path_ = document->location.path;
  viewport_ = {};
  context_.state.line.reset();
  if (ImGui::IsAnyMouseDown()) ImGui::ClearActiveID();
}

EditorContext Application::make_editor_context() {
  Session& session = context_.session;
  return {*session.documents.get_current_document(), session.previews, context_.queries, context_.state,
          context_.autosaver.get_preferences(),      session.notices,  context_.commands};
}

Rect Application::draw_side_panels(Rect& area) {
  Session& session = context_.session;
  Document& document = *session.documents.get_current_document();
  Preferences& preferences = context_.autosaver.get_preferences();
  const float min_left_width = ui_.scale_px(232);
  const float min_right_width = ui_.scale_px(308);
  const float min_central_width = ui_.scale_px(440);
  Rect right =
      split_off_panel(area, &Rect::cut_right_strip,
                      resolve_panel_length(ui_, preferences.right_panel_width, min_right_width, min_right_width,
                                           area.get_width() - min_central_width - min_left_width));
  draw_splitter(ui_, "right.edge", right, Edge::left, preferences.right_panel_width);
  const Rect results_area = split_off_panel(right, &Rect::cut_bottom_strip, ui_.scale_px(results_height));
  const bool has_other_images = session.documents.get_documents().size() > 1;
  const Rect copy_steps_area =
      has_other_images ? split_off_panel(right, &Rect::cut_bottom_strip, ui_.scale_px(copy_steps_bar_height)) : Rect();
  if (document.layers.get_layer_count() > 1) {
    const float height = LayersPanel::compute_height(ui_, document.layers, right.get_height());
    layers_.draw_panel(ui_, document, session.previews.get_displayed_preview(), session.notices,
                       split_off_panel(right, &Rect::cut_top_strip, height));
  }
  steps_.draw_panel(ui_, make_editor_context(), right);
  if (has_other_images) draw_copy_steps_bar(ui_, session.documents, session.notices, copy_steps_area);

  // In a small window, the gallery's tiles get the left panel's space.
  if (!context_.state.shows_gallery || !session.previews.get_displayed_preview() ||
      area.get_width() > ui_.scale_px(1200)) {
    Rect left = split_off_panel(area, &Rect::cut_left_strip,
                                resolve_panel_length(ui_, preferences.left_panel_width, min_left_width, min_left_width,
                                                     area.get_width() - min_central_width));
    draw_splitter(ui_, "left.edge", left, Edge::right, preferences.left_panel_width);
    const Rect details_area =
        split_off_panel(left, &Rect::cut_bottom_strip, compute_image_details_height(ui_, session.documents));
    draw_image_details(ui_, session.documents, session.previews.get_displayed_preview(), session.notices, details_area);
    image_list_.draw_panel(ui_, {session.documents, context_.queries, context_.sheet, context_.commands}, left);
  }
  return results_area;
}

PreviewOptions Application::get_requested_outputs() {
  const ViewState& state = context_.state;
  if (state.shows_gallery) return {};
  return {.includes_measurements = state.tab == Tab::objects,
          .includes_surface = state.tab == Tab::profile,
          .computed_view = get_view_info(state.view).is_computed ? std::optional(state.view) : std::nullopt};
}

void Application::draw_panels() {
  Session& session = context_.session;
  Rect remaining = get_screen_rect();
  draw_toolbar(ui_,
               {session.documents, session.previews.get_displayed_preview(), session.notices, session.loader,
                context_.autosaver, context_.state, context_.commands},
               split_off_panel(remaining, &Rect::cut_top_strip, ui_.scale_px(48)));
  const std::optional<EditorContext> editor =
      session.documents.get_current_document() ? std::optional(make_editor_context()) : std::nullopt;
  palette_.draw_palette(ui_, context_.commands, context_.state, editor ? &*editor : nullptr);
  const Rect status_area = split_off_panel(remaining, &Rect::cut_bottom_strip, ui_.scale_px(32));

  // Panels that change the job come before those that show its result, so that both happen in one frame.
  const Rect results_area = session.documents.get_current_document() ? draw_side_panels(remaining) : Rect();
  session.previews.set_requested_outputs(get_requested_outputs());
  session.previews.update_preview(preview_timeout);

  const std::optional<PixelProvenance> previous_provenance =
      std::exchange(context_.state.hovered_provenance, std::nullopt);
  context_.state.hovered_pixel.reset();
  if (session.documents.get_current_document()) {
    remaining = draw_central_area(remaining);
    draw_results(ui_, make_editor_context(), results_area);
  } else if (!session.get_activity()) {
    welcome_.draw_panel(ui_, session.loader, session.compute.get_evaluator(), context_.commands, remaining);
  }
  // The steps are drawn before the image, so highlighting the hovered pixel's step needs another frame.
  if (context_.state.hovered_provenance != previous_provenance) ui_.schedule_redraw(0);
  if (!session.previews.get_displayed_preview()) context_.renderer.clear_scene();
  if (!session.previews.get_displayed_preview() || !context_.state.split_fraction || context_.state.shows_gallery)
    context_.original_renderer.clear_scene();

  draw_status_bar(ui_, {session, context_.renderer, context_.state, context_.commands}, status_area);
  draw_banner(ui_,
              {session.documents, session.previews, session.loader, context_.sheet, context_.autosaver, context_.state},
              remaining);
  draw_notices(ui_, session.notices, remaining);
}

Rect Application::draw_central_area(Rect area) {
  Session& session = context_.session;
  // A tiling window manager may make the window too small. Clip the panels rather than give them negative sizes.
  area.right = std::max(area.right, area.left + ui_.scale_px(100));
  area.bottom = std::max(area.bottom, area.top + ui_.scale_px(200));
  if (context_.sheet.is_shown()) {
    context_.renderer.clear_scene();
    context_.original_renderer.clear_scene();
    sheet_.draw_panel(ui_,
                      {session.documents, context_.sheet, context_.state, context_.autosaver.get_preferences(),
                       context_.commands, session.previews.get_displayed_preview()},
                      area);
    return area;
  }
  if (context_.state.shows_gallery && session.previews.get_displayed_preview()) {
    draw_gallery(ui_, make_editor_context(), context_.renderer, area);
    return area;
  }
  const float dock_height = Dock::compute_height(ui_, context_.autosaver.get_preferences(), area);
  dock_.draw_dock(ui_, make_editor_context(), latency_meter_.get_statistics(),
                  split_off_panel(area, &Rect::cut_bottom_strip, dock_height), preview_timeout);
  draw_tool_rail(ui_, context_.commands, context_.state.tool,
                 split_off_panel(area, &Rect::cut_left_strip, ui_.scale_px(40)));

  const Preview* preview = session.previews.get_displayed_preview();
  std::optional<Selection>& selection = context_.state.selection;
  if (selection && (!preview || preview->final_result.cache_key != selection->result_key)) selection.reset();
  if (preview && area.get_width() >= 1 && area.get_height() >= 1) {
    viewport_.draw_panel(ui_, make_editor_context(), context_.renderer, context_.original_renderer, area);
  } else {
    draw_placeholder(ui_, session.previews, area);
  }
  return area;
}

void Application::record_edits() {
  if (Document* document = context_.session.documents.get_current_document()) document->history.record_edits(*document);
  context_.autosaver.save_changes();
}

void Application::draw_frame() {
  const ImVec4 clear_colour = ImGui::ColorConvertU32ToFloat4(palette::canvas);
  glClearColor(clear_colour.x, clear_colour.y, clear_colour.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  context_.renderer.draw_scene();
  context_.original_renderer.draw_scene();
  host_.render_draw_data();
  if (context_.state.tab == Tab::performance && latency_meter_.end_frame(context_.session.previews, context_.renderer))
    ui_.schedule_redraw(0);
}

void Application::present_frame() {
  glfwSwapBuffers(window_->get_handle());
  if (++frame_count_ == 1) context_.session.compute.start_cuda();
  if (!report_path_.empty()) write_report(report_path_, context_, ui_, frame_count_);
}

}  // namespace limen::gui
