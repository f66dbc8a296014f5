#include "app/ui/toolkit/paint.hpp"

#include <cfloat>
#include <cstdint>
#include <format>

namespace limen::gui {
namespace {

bool is_utf8_continuation(char byte) { return (byte & 0xC0) == 0x80; }

std::string elide_text(Ui& ui, std::string_view text, Font font, float width) {
  for (size_t byte_count = text.size(); byte_count-- > 0;) {
    size_t head = byte_count / 2;
    size_t tail = text.size() - (byte_count - head);
    while (head > 0 && is_utf8_continuation(text[head])) --head;
    while (tail < text.size() && is_utf8_continuation(text[tail])) ++tail;
    std::string candidate = std::format("{}…{}", text.substr(0, head), text.substr(tail));
    const float candidate_width = measure_text(ui, candidate, font).x;
    if (candidate_width <= width) return candidate;
    if (candidate_width > 2 * width) byte_count -= byte_count / 3;
  }
  return {};
}

void emit_text(Ui& ui, ImVec2 corner, std::string_view text, const TextStyle& style, float wrap_width = 0) {
  if (text.empty()) return;
  ImGui::GetWindowDrawList()->AddText(ui.fonts[style.font], ui.fonts.get_pixel_size(style.font), corner, style.colour,
                                      text.data(), text.data() + text.size(), wrap_width);
}

}  // namespace

ImVec2 measure_text(Ui& ui, std::string_view text, Font font, float wrap_width) {
  if (text.empty()) return {0, 0};
  if (font < Font::icon) ui.fonts.request_glyphs(text);
  const ImVec2 size = ui.fonts[font]->CalcTextSizeA(ui.fonts.get_pixel_size(font), FLT_MAX, wrap_width, text.data(),
                                                    text.data() + text.size());
  return {std::ceil(size.x), size.y};
}

void draw_text(Ui& ui, const Rect& box, std::string_view text, const TextStyle& style) {
  const std::string visible_text = measure_text(ui, text, style.font).x <= box.get_width()
                                       ? std::string(text)
                                       : elide_text(ui, text, style.font, box.get_width());
  if (visible_text != text) ui.elided_texts.emplace_back(text);
  const float free_width = box.get_width() - measure_text(ui, visible_text, style.font).x;
  const float left = box.left + std::floor(free_width * float(style.align) / 2);
  emit_text(ui, {left, box.make_centred_row(ui.fonts.get_pixel_size(style.font)).top}, visible_text, style);
}

void draw_text_if_it_fits(Ui& ui, const Rect& box, std::string_view text, const TextStyle& style) {
  if (measure_text(ui, text, style.font).x <= box.get_width()) draw_text(ui, box, text, style);
}

void draw_inline_text(Ui& ui, Rect& row, std::string_view text, const TextStyle& style) {
  draw_text(ui, row.cut_left_strip(std::min(measure_text(ui, text, style.font).x, row.get_width())), text, style);
}

void draw_wrapped_text(Ui& ui, const Rect& box, std::string_view text, const TextStyle& style) {
  emit_text(ui, box.get_min_corner(), text, style, box.get_width());
}

void draw_icon(Ui& ui, const Rect& box, Icon icon, ImU32 colour, Font font) {
  if (icon == Icon::none) return;
  const auto code = unsigned(icon);
  const std::string utf8{char(0xE0 | code >> 12), char(0x80 | (code >> 6 & 0x3F)), char(0x80 | (code & 0x3F))};
  emit_text(ui, box.make_centred_rect(ui.fonts.get_pixel_size(font), ui.fonts.get_pixel_size(font)).get_min_corner(),
            utf8, {colour, font});
}

void fill_rect(const Rect& box, ImU32 colour, float rounding) {
  ImGui::GetWindowDrawList()->AddRectFilled(box.get_min_corner(), box.get_max_corner(), colour, rounding);
}

void fill_rounded_rect(const Ui& ui, const Rect& box, ImU32 colour) {
  fill_rect(box, colour, ui.scale_px(metrics::rounding));
}

void stroke_rounded_rect(const Ui& ui, const Rect& box, ImU32 colour) {
  ImGui::GetWindowDrawList()->AddRect(box.get_min_corner(), box.get_max_corner(), colour,
                                      ui.scale_px(metrics::rounding));
}

void draw_line(const Ui& ui, std::span<const ImVec2> points, ImU32 colour, bool closed) {
  const ImDrawFlags flags = closed ? ImDrawFlags_Closed : ImDrawFlags_None;
  ImGui::GetWindowDrawList()->AddPolyline(points.data(), int(points.size()), palette::label_background, flags,
                                          ui.scale_px(4));
  ImGui::GetWindowDrawList()->AddPolyline(points.data(), int(points.size()), colour, flags, ui.scale_px(2));
}

void draw_texture(const Rect& box, unsigned texture, float rounding, ImDrawFlags corners, ImU32 tint) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the id is a pointer in some versions and an integer in others.
  const auto id = (ImTextureID)uintptr_t{texture};
  ImGui::GetWindowDrawList()->AddImageRounded(id, box.get_min_corner(), box.get_max_corner(), {0, 0}, {1, 1}, tint,
                                              rounding, corners);
}

void draw_legend_entry(Ui& ui, Rect& row, std::string_view label, ImU32 colour) {
  Rect box = row.cut_left_strip(measure_legend_entry(ui, label));
  fill_rect(box.cut_left_strip(ui.scale_px(9)).make_centred_row(ui.scale_px(9)), colour, ui.scale_px(2));
  box.cut_left_strip(ui.scale_px(5));
  draw_text(ui, box, label, {palette::text, Font::small});
}

float measure_legend_entry(Ui& ui, std::string_view label) {
  return measure_text(ui, label, Font::small).x + ui.scale_px(24);
}

void draw_tick(Ui& ui, const Rect& plot, float x, std::string_view label) {
  const float width = measure_text(ui, label, Font::small).x;
  const float left =
      std::max(plot.left - ui.scale_px(10), std::min(x - std::floor(width / 2), plot.right + ui.scale_px(10) - width));
  fill_rect(Rect::make_from_corner({x, plot.bottom}, {1, ui.scale_px(4)}), palette::faint);
  draw_text(ui, Rect::make_from_corner({left, plot.bottom + ui.scale_px(4)}, {width, ui.scale_px(18)}), label,
            caption_style);
}

void draw_grip(const Ui& ui, const Rect& box, ImU32 colour) {
  const Rect grip = box.make_centred_rect(ui.scale_px(10), ui.scale_px(26));
  fill_rect(grip.make_inset(-1, -1), palette::panel, ui.scale_px(5));
  fill_rect(grip, colour, ui.scale_px(4));
  fill_rect(grip.make_centred_rect(ui.scale_px(2), ui.scale_px(12)), palette::raised);
}

void draw_handle(Ui& ui, const Rect& plot, float x, bool is_open, bool is_highlighted, std::string_view label,
                 float label_offset) {
  const ImU32 colour = is_highlighted ? palette::accent : is_open ? palette::muted : palette::text;
  const Rect line = Rect{x, plot.top, x, plot.bottom}.make_centred_rect(ui.scale_px(2), plot.get_height());
  if (!is_open) fill_rect(line, colour);
  if (is_open || label.empty()) return draw_grip(ui, line, colour);
  const ImVec2 size{measure_text(ui, label, Font::strong).x + ui.scale_px(14), ui.scale_px(22)};
  const float left = std::max(std::min(std::floor(x - size.x / 2), plot.right - size.x), plot.left);
  const Rect box = Rect::make_from_corner({left, line.make_centred_row(size.y).top + label_offset}, size);
  ui.widget_rects[std::format("handle.{}", label)] = box;
  fill_rounded_rect(ui, box.make_inset(-1, -1), palette::panel);
  fill_rounded_rect(ui, box, colour);
  draw_text(ui, box, label, {palette::canvas, Font::strong, Align::centre});
}

void draw_image_label(Ui& ui, ImVec2 centre, std::string_view text, ImU32 colour) {
  const Rect box = Rect{centre.x, centre.y, centre.x, centre.y}.make_centred_rect(
      measure_text(ui, text, Font::small).x + ui.scale_px(6), ui.scale_px(16));
  fill_rect(box, palette::label_background, ui.scale_px(3));
  draw_text(ui, box, text, {colour, Font::small, Align::centre});
}

void draw_brush_cursor(const Ui& ui, float radius) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddCircle(ImGui::GetIO().MousePos, ui.scale_px(radius), palette::canvas, 0, ui.scale_px(3));
  canvas.AddCircle(ImGui::GetIO().MousePos, ui.scale_px(radius), palette::text, 0, ui.scale_px(1));
}

void draw_progress_bar(const Ui& ui, const Rect& box, double progress) {
  Rect track = box.make_centred_row(ui.scale_px(4));
  fill_rect(track, palette::raised, ui.scale_px(2));
  fill_rect(track.cut_left_strip(std::max(float(progress) * track.get_width(), ui.scale_px(4))), palette::accent,
            ui.scale_px(2));
}

std::string format_count_with_noun(unsigned long long number, std::string_view noun) {
  return std::format("{} {}{}", format_grouped_integer(number), noun, number == 1 ? "" : "s");
}

std::string format_grouped_integer(unsigned long long number) {
  return number < 1000 ? std::to_string(number)
                       : std::format("{},{:03}", format_grouped_integer(number / 1000), number % 1000);
}

std::string format_milliseconds(double milliseconds) {
  return std::format("{:.{}f} ms", milliseconds, milliseconds < 1 ? 2 : int(milliseconds < 100));
}

std::string format_value(double value) { return std::format("{:.{}g}", value, value == std::floor(value) ? 10 : 5); }

}  // namespace limen::gui
