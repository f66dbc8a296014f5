#include "app/ui/image/annotations.hpp"

#include <cmath>
#include <format>
#include <string>

#include "app/ui/toolkit/paint.hpp"
#include "gpu/core/rounding.hpp"
#include "gpu/ops/pixel_ops.hpp"

namespace limen::gui {

void draw_scale_bar(Ui& ui, const ImageTransform& transform, const PixelSize& pixel_size) {
  const double units_per_coordinate = pixel_size.width / transform.get_scale();
  const double length = round_to_nice_number(ui.scale_px(70) * units_per_coordinate);
  const auto width = float(std::round(length / units_per_coordinate));
  const std::string text = std::format("{} {}", format_value(length), escape_non_printable(pixel_size.unit));
  const float margin = ui.scale_px(metrics::gap);
  const Rect background =
      Rect::make_from_corner({transform.area.left + margin, transform.area.bottom - margin - ui.scale_px(24)},
                             {width + measure_text(ui, text, Font::small).x + 3 * margin, ui.scale_px(24)});
  ui.widget_rects["scale-bar." + text] = background;
  fill_rounded_rect(ui, background, palette::label_background);
  Rect row = background.make_inset(margin, 0);
  fill_rect(row.cut_left_strip(width).make_centred_row(ui.scale_px(4)), palette::text);
  draw_text(ui, row, text, {palette::text, Font::small, Align::right});
}

void draw_legend(Ui& ui, const Rect& area, std::span<const NamedColour> legend) {
  if (legend.empty()) return;
  const float margin = ui.scale_px(metrics::gap);
  float width = margin;
  for (const NamedColour& entry : legend) width += measure_legend_entry(ui, entry.name);
  Rect row = Rect::make_from_corner({area.right - margin - width, area.bottom - margin - ui.scale_px(24)},
                                    {width, ui.scale_px(24)});
  fill_rounded_rect(ui, row, palette::label_background);
  row.cut_left_strip(margin);
  for (const NamedColour& entry : legend) draw_legend_entry(ui, row, entry.name, entry.colour);
}

void draw_pixel_grid(Ui& ui, const ImageTransform& transform, const DisplayImage& image) {
  if (transform.get_scale() < ui.scale_px(16)) return;
  const Point first = transform.convert_to_image(transform.area.get_min_corner());
  const Point last = transform.convert_to_image(transform.area.get_max_corner());
  const int left = std::max(int(std::floor(first.x)), 0);
  const int top = std::max(int(std::floor(first.y)), 0);
  const Size size{std::min(int(last.x) + 1, transform.image_size.width) - left,
                  std::min(int(last.y) + 1, transform.image_size.height) - top};
  if (size.width <= 0 || size.height <= 0) return;
  const auto get_position = [&](double x, double y) { return transform.convert_to_window({left + x, top + y}); };
  const ImVec2 start = get_position(0, 0);
  const ImVec2 end = get_position(size.width, size.height);
  constexpr ImU32 grid_colour = pack_rgb(0x808080, 90);
  ui.widget_rects["pixel-grid"] = transform.area;
  for (int x = 1; x < size.width; ++x)
    fill_rect(Rect::make_from_corner({std::round(get_position(x, 0).x), start.y}, {1, end.y - start.y}), grid_colour);
  for (int y = 1; y < size.height; ++y)
    fill_rect(Rect::make_from_corner({start.x, std::round(get_position(0, y).y)}, {end.x - start.x, 1}), grid_colour);

  const bool is_colour = image.channels.size() > 1;
  if (transform.get_scale() < ui.scale_px(is_colour || image.channels.front().is_float() ? 60 : 46)) return;
  constexpr std::array channel_colours{pack_rgb(0xFF9C94), pack_rgb(0x8EE6A8), pack_rgb(0x9CC8FF)};
  for (size_t channel = 0; channel < image.channels.size(); ++channel) {
    const AnyImage& pixels = image.channels[channel];
    const std::vector<float> values = pixels.get_backend()
                                          .get_pixel_ops()
                                          .sample_viewport(pixels, image.valid, {size, double(left), double(top)})
                                          .copy_to_vector();
    for (int i = 0; i < std::ssize(values); ++i) {
      if (std::isnan(values[i])) continue;
      const auto [y, x] = std::div(i, size.width);
      ImVec2 centre = get_position(x + 0.5, y + 0.5);
      if (is_colour) centre.y += (float(channel) - 1) * ui.scale_px(17);
      const std::string text = format_value(values[i] + image.value_offset);
      if (measure_text(ui, text, Font::small).x > transform.get_scale()) continue;
      draw_image_label(ui, centre, text, is_colour ? channel_colours.at(channel) : palette::text);
      if (channel == 0 && ImGui::IsMouseHoveringRect(get_position(x, y), get_position(x + 1, y + 1)))
        ui.widget_rects["pixel-value." + text] = Rect::make_from_corner(centre, {1, 1});
    }
  }
}

void draw_divider(Ui& ui, const Rect& area, float x) {
  const Rect line = Rect{x, area.top, x, area.bottom}.make_centred_rect(ui.scale_px(2), area.get_height());
  ui.widget_rects["split.divider"] = line;
  fill_rect(line.make_inset(-1, 0), palette::label_background);
  fill_rect(line, palette::text);
  draw_grip(ui, line, palette::text);
}

}  // namespace limen::gui
