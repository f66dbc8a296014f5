#include "app/ui/panels/notice_stack.hpp"

#include <array>
#include <format>

#include "app/ui/toolkit/widgets.hpp"

namespace limen::gui {
namespace {

constexpr size_t max_visible_notices = 3;
constexpr float notice_icon_width = 44;
constexpr float notice_buttons_width = 92;
/// Leaves the scale bar and the legend visible.
constexpr float notice_bottom_margin = 32;

/// In the order of Notice::Kind.
constexpr std::array<std::pair<Icon, ImU32>, 3> notice_icons{
    {{Icon::success, palette::success}, {Icon::warning, palette::warning}, {Icon::error, palette::error}}};

void draw_notice_background(Ui& ui, const Rect& box) {
  fill_rounded_rect(ui, box, palette::card);
  stroke_rounded_rect(ui, box, palette::raised);
}

/// Returns whether it was dismissed.
bool draw_notice(Ui& ui, const Notice& notice, Rect box) {
  draw_notice_background(ui, box);
  const auto [icon, colour] = notice_icons[size_t(notice.kind)];
  draw_icon(ui, box.cut_left_strip(ui.scale_px(notice_icon_width)), icon, colour);
  Rect buttons = box.cut_right_strip(ui.scale_px(notice_buttons_width))
                     .make_inset(ui.scale_px(6), 0)
                     .make_centred_row(ui.scale_px(metrics::control));
  draw_wrapped_text(ui, box.make_inset(0, ui.scale_px(metrics::padding)), notice.text);
  const bool dismissed = draw_button(ui, "notice.dismiss", buttons.cut_right_strip(buttons.get_height()),
                                     {.icon = Icon::close, .help = "Dismiss  (Esc)"});
  if (notice.kind != Notice::Kind::success &&
      draw_button(ui, "notice.copy", buttons, {.label = "Copy", .help = "Copy this message"})) {
    ImGui::SetClipboardText(notice.text.c_str());
  }
  return dismissed;
}

}  // namespace

void draw_notices(Ui& ui, NoticeList& notices, const Rect& area) {
  const std::span<const Notice> all_notices = notices.get_notices();
  if (all_notices.empty()) return;
  const float gap = ui.scale_px(6);
  const float width = std::min(ui.scale_px(600), area.get_width() - ui.scale_px(24));
  const auto measure_height = [&](const Notice& notice) {
    const float wrap_width = width - ui.scale_px(notice_icon_width) - ui.scale_px(notice_buttons_width);
    return measure_text(ui, notice.text, Font::body, wrap_width).y + 2 * ui.scale_px(metrics::padding);
  };
  // The stack stays below the middle of the image. If it must, it extends over the panel beneath.
  const float min_top = std::round(std::lerp(area.top, area.bottom, 0.67F));
  const float summary_height = ui.scale_px(36) + gap;
  size_t first_visible_index = all_notices.size();
  float height = 0;
  while (first_visible_index > 0 && all_notices.size() - first_visible_index < max_visible_notices) {
    const float added_height = measure_height(all_notices[first_visible_index - 1]) + gap;
    if (height > 0 && min_top + height + added_height + summary_height > get_screen_rect().bottom) break;
    height += added_height;
    --first_visible_index;
  }
  if (first_visible_index > 0) height += summary_height;
  const float top = std::min(std::max(area.bottom - ui.scale_px(notice_bottom_margin) - height - gap, min_top),
                             get_screen_rect().bottom - height);
  Rect remaining = Rect::make_from_corner({area.make_centred_rect(width, 0).left, top}, {width, height});
  ui.widget_rects["notices"] = remaining;
  const Panel panel("notices", remaining, palette::none, Panel::Level::floating);
  bool dismiss_all = false;
  if (first_visible_index > 0) {
    const Rect summary = remaining.cut_top_strip(summary_height - gap);
    remaining.cut_top_strip(gap);
    draw_notice_background(ui, summary);
    Rect row = summary.make_inset(ui.scale_px(6), ui.scale_px(4));
    dismiss_all = draw_button(ui, "notice.dismiss-all", row.cut_right_strip(ui.scale_px(96)), {.label = "Dismiss all"});
    row.cut_left_strip(ui.scale_px(notice_icon_width - 6));
    draw_text(ui, row,
              std::format("{} earlier {}", format_grouped_integer(first_visible_index),
                          first_visible_index == 1 ? "message" : "messages"),
              label_style);
  }

  std::optional<size_t> dismissed;
  for (size_t i = first_visible_index; i < all_notices.size(); ++i) {
    const IdScope scope(i);
    if (draw_notice(ui, all_notices[i], remaining.cut_top_strip(measure_height(all_notices[i])))) dismissed = i;
    remaining.cut_top_strip(gap);
    if (all_notices[i].expiry_time)
      ui.schedule_redraw(
          std::chrono::duration<double>(*all_notices[i].expiry_time - std::chrono::steady_clock::now()).count());
  }
  if (dismissed) notices.dismiss_notice(*dismissed);
  if (dismiss_all) notices.clear_notices();
}

}  // namespace limen::gui
