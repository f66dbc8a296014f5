#pragma once

#include <span>
#include <string_view>

#include "app/ui/toolkit/icons.hpp"
#include "app/ui/toolkit/ui.hpp"

// Drawing into the current window. Text is never a Dear ImGui label or a format string, so `%` and `##` are literal.
namespace limen::gui {

enum class Align { left, centre, right };

struct TextStyle {
  ImU32 colour = palette::text;
  Font font = Font::body;
  Align align = Align::left;
};

inline constexpr TextStyle heading_style{palette::text, Font::strong};
inline constexpr TextStyle label_style{palette::muted};
inline constexpr TextStyle caption_style{palette::muted, Font::small};

/// With `wrap_width` > 0, returns the size of the wrapped text.
ImVec2 measure_text(Ui& ui, std::string_view text, Font font = Font::body, float wrap_width = 0);

/// Draws one line, centred vertically. Long text is elided in the middle, as file names differ most at their ends.
void draw_text(Ui& ui, const Rect& box, std::string_view text, const TextStyle& style = {});
/// Draws nothing if `text` would need eliding.
void draw_text_if_it_fits(Ui& ui, const Rect& box, std::string_view text, const TextStyle& style);
/// Draws at the left of `row` and removes the text's width from `row`.
void draw_inline_text(Ui& ui, Rect& row, std::string_view text, const TextStyle& style = {});
void draw_wrapped_text(Ui& ui, const Rect& box, std::string_view text, const TextStyle& style = {});
void draw_icon(Ui& ui, const Rect& box, Icon icon, ImU32 colour, Font font = Font::icon);

void fill_rect(const Rect& box, ImU32 colour, float rounding = 0);
/// With the theme's corner radius.
void fill_rounded_rect(const Ui& ui, const Rect& box, ImU32 colour);
void stroke_rounded_rect(const Ui& ui, const Rect& box, ImU32 colour);

/// Draws a polyline with a dark outline, visible on any background.
void draw_line(const Ui& ui, std::span<const ImVec2> points, ImU32 colour, bool closed = false);
void draw_texture(const Rect& box, unsigned texture, float rounding = 0, ImDrawFlags corners = 0,
                  ImU32 tint = IM_COL32_WHITE);

/// Draws a colour swatch and `label`, and removes their width from `row`.
void draw_legend_entry(Ui& ui, Rect& row, std::string_view label, ImU32 colour);
float measure_legend_entry(Ui& ui, std::string_view label);
/// Draws a tick mark and its label below `plot`.
void draw_tick(Ui& ui, const Rect& plot, float x, std::string_view label);
/// Draws a horizontal-drag grip at the centre of `box`.
void draw_grip(const Ui& ui, const Rect& box, ImU32 colour);
/// Draws a bound on `plot` as a line with a grip; if `is_open`, only the grip. A `label` replaces the grip of a line,
/// `label_offset` below the middle.
void draw_handle(Ui& ui, const Rect& plot, float x, bool is_open, bool is_highlighted, std::string_view label = {},
                 float label_offset = 0);
/// Small text on a dark patch, readable on any image.
void draw_image_label(Ui& ui, ImVec2 centre, std::string_view text, ImU32 colour = palette::text);
/// A circle of `radius`, at 96 DPI, around the pointer.
void draw_brush_cursor(const Ui& ui, float radius);
void draw_progress_bar(const Ui& ui, const Rect& box, double progress);

/// Formats with thousands separators: "16,839".
std::string format_grouped_integer(unsigned long long number);
/// "1 object", "2 objects".
std::string format_count_with_noun(unsigned long long number, std::string_view noun);
/// "0.25 ms", "12.3 ms" or "140 ms".
std::string format_milliseconds(double milliseconds);
/// Formats a pixel value with at most float precision.
std::string format_value(double value);

}  // namespace limen::gui
