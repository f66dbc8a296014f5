#include "app/ui/panels/tool_rail.hpp"

#include <array>
#include <utility>

#include "app/ui/commands.hpp"

namespace limen::gui {

void draw_tool_rail(Ui& ui, const CommandDispatcher& commands, Tool current_tool, const Rect& area) {
  // In the order of Tool.
  constexpr std::array<std::pair<const char*, Icon>, 10> tools{{{"tool.pan", Icon::move},
                                                                {"tool.rectangle", Icon::rectangle},
                                                                {"tool.ellipse", Icon::ellipse},
                                                                {"tool.polygon", Icon::polygon},
                                                                {"tool.crop", Icon::crop},
                                                                {"tool.line", Icon::ruler},
                                                                {"tool.this", Icon::positive_example},
                                                                {"tool.not-this", Icon::negative_example},
                                                                {"tool.pipette", Icon::pipette},
                                                                {"tool.correct", Icon::scissors}}};
  const Panel panel("tools", area);
  Rect remaining = area.make_inset(ui.scale_px(5), ui.scale_px(6));
  const float button_height =
      std::min(remaining.get_width(), std::floor((remaining.get_height() - 4 * ui.scale_px(9)) / tools.size()));
  for (size_t i = 0; i < tools.size(); ++i) {
    const auto tool = Tool(i);
    if (tool == Tool::rectangle || tool == Tool::crop || tool == Tool::positive_brush || tool == Tool::correct) {
      fill_rect(remaining.cut_top_strip(ui.scale_px(9)).make_inset(ui.scale_px(4), 0).make_centred_row(1),
                palette::control);
    }
    commands.draw_command_button(ui, tools[i].first, remaining.cut_top_strip(button_height),
                                 {.icon = tools[i].second, .is_checked = current_tool == tool});
  }
}

}  // namespace limen::gui
