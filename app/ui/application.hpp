#pragma once

#include "app/cli/command_line.hpp"
#include "app/ui/app_context.hpp"
#include "app/ui/dock/dock.hpp"
#include "app/ui/latency_meter.hpp"
#include "app/ui/panels/command_palette.hpp"
#include "app/ui/panels/contact_sheet.hpp"
#include "app/ui/panels/image_list.hpp"
#include "app/ui/panels/layers_panel.hpp"
#include "app/ui/panels/steps_panel.hpp"
#include "app/ui/panels/viewport_panel.hpp"
#include "app/ui/panels/welcome_panel.hpp"
#include "app/ui/toolkit/imgui_host.hpp"

namespace limen::gui {

/// The window's panels and its frame loop.
class Application {
 public:
  Application(NativeWindow& window, const WindowRequest& request);

  /// Draws frames while something changes and sleeps otherwise, until the user quits.
  void run_event_loop();

  // The phases of run_event_loop(), public so that the benchmark can time them.

  /// Handles input, waits briefly for the preview job and uploads its samples to textures.
  void prepare_frame();
  void draw_frame();
  void present_frame();
  /// Blocks until an event arrives or a scheduled redraw is due.
  void wait_for_events();

  AppContext& get_context() { return context_; }
  const Ui& get_ui() const { return ui_; }

 private:
  void cancel_gestures_on_image_change();
  /// There must be a current document.
  EditorContext make_editor_context();
  /// The outputs that the views and tabs now shown need.
  PreviewOptions get_requested_outputs();
  void draw_panels();
  /// Cuts the panels on both sides off `area`, and returns the part for the results.
  Rect draw_side_panels(Rect& area);
  /// Returns the part of `area` that the image occupies.
  Rect draw_central_area(Rect area);
  void record_edits();

  NativeWindow* window_;
  Ui ui_;
  ImGuiHost host_;
  AppContext context_;

  ImageList image_list_;
  LayersPanel layers_;
  StepsPanel steps_;
  Dock dock_;
  ViewportPanel viewport_;
  ContactSheet sheet_;
  WelcomePanel welcome_;
  CommandPalette palette_;
  LatencyMeter latency_meter_;

  std::filesystem::path gesture_image_path_;
  /// The geometry in which the measuring line was drawn.
  Warp line_warp_ = {};
  std::filesystem::path report_path_;
  int frame_count_ = 0;
};

}  // namespace limen::gui
