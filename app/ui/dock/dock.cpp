#include "app/ui/dock/dock.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <utility>

#include "app/ui/dock/profile_tab.hpp"
#include "app/ui/dock/teach_tab.hpp"
#include "app/ui/toolkit/splitter.hpp"

namespace limen::gui {
namespace {

constexpr float min_dock_height = 208;

void draw_tabs(Ui& ui, const EditorContext& editor, Rect& row) {
  // In the order of Tab.
  constexpr std::array<std::pair<const char*, std::string_view>, 7> tabs{{{"tab.histogram", "Histogram"},
                                                                          {"tab.objects", "Objects"},
                                                                          {"tab.classes", "Classes"},
                                                                          {"tab.colour", "Colour"},
                                                                          {"tab.teach", "Teach"},
                                                                          {"tab.profile", "Profile"},
                                                                          {"tab.performance", "Performance"}}};
  float width = 0;
  for (const auto& [id, label] : tabs)
    width += editor.commands.is_enabled(id) ? measure_button_width(ui, {.label = label}) : 0;
  const float padding_cut = ui.scale_px(width > row.get_width() ? 12 : 4);
  for (size_t i = 0; i < tabs.size(); ++i) {
    if (!editor.commands.is_enabled(tabs[i].first)) {
      if (editor.state.tab == Tab(i)) editor.state.tab = Tab::histogram;
      continue;
    }
    const Button button_spec{.label = tabs[i].second, .is_checked = editor.state.tab == Tab(i)};
    editor.commands.draw_command_button(
        ui, tabs[i].first, row.cut_left_strip(measure_button_width(ui, button_spec) - padding_cut), button_spec);
  }
  row.cut_left_strip(ui.scale_px(metrics::gap));
}

}  // namespace

float Dock::compute_height(const Ui& ui, const Preferences& preferences, const Rect& available_rect) {
  const float default_height = std::min(std::round(available_rect.get_height() * 0.3F), ui.scale_px(260));
  return resolve_panel_length(ui, preferences.dock_height, default_height, ui.scale_px(min_dock_height),
                              available_rect.get_height() - ui.scale_px(260));
}

void Dock::draw_dock(Ui& ui, const EditorContext& editor, const FrameStatistics& statistics, const Rect& area,
                     std::chrono::microseconds timeout) {
  draw_splitter(ui, "dock.edge", area, Edge::top, editor.preferences.dock_height);
  const Panel panel("dock", area);
  Rect body = area.make_inset(ui.scale_px(metrics::gap), 0);
  Rect header = body.cut_top_strip(ui.scale_px(40)).make_centred_row(ui.scale_px(26));
  draw_tabs(ui, editor, header);
  // A tab's own controls get a second row if they would not fit beside the tabs.
  const float needed_width = editor.state.tab >= Tab::profile || editor.state.tab == Tab::classes ? 380 : 200;
  if (header.get_width() < ui.scale_px(needed_width))
    header = body.cut_top_strip(ui.scale_px(30)).cut_top_strip(ui.scale_px(26));
  body = body.make_inset(ui.scale_px(metrics::gap), 0);
  if (!editor.get_preview() || body.get_width() < 1) return;
  switch (editor.state.tab) {
    case Tab::histogram: return histogram_.draw_tab(ui, editor, header, body, timeout);
    case Tab::objects: return objects_.draw_tab(ui, editor, header, body);
    case Tab::classes: return classes_.draw_tab(ui, editor, header, body);
    case Tab::colour: return colour_.draw_tab(ui, editor, header, body, timeout);
    case Tab::teach: return draw_teach_tab(ui, editor, header, body);
    case Tab::profile: return draw_profile_tab(ui, editor, header, body);
    case Tab::performance: return performance_.draw_tab(ui, editor, statistics, header, body);
  }
}

}  // namespace limen::gui
