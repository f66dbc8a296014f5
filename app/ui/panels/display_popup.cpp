#include "app/ui/panels/display_popup.hpp"

#include <format>

#include "app/ui/image/layer_colours.hpp"
#include "app/ui/toolkit/colour_picker.hpp"
#include "app/ui/toolkit/widgets.hpp"

namespace limen::gui {
namespace {

constexpr float display_row_height = 30;
constexpr float colour_picker_height = 86;

struct DisplayToggle {
  std::string_view label;
  std::string_view help;
  bool Preferences::* is_enabled;
};

constexpr auto display_toggles = std::to_array<DisplayToggle>({
    {"Auto-contrast", "Lets the darkest and brightest 0.05% saturate. Otherwise all values are in range.",
     &Preferences::auto_contrast},
    {"Scale bar", "Shows a length in the image's calibrated unit", &Preferences::scale_bar},
    {"Object numbers", "Writes each object's number on it, where there is space  (J)",
     &Preferences::shows_object_numbers},
    {"Pixel grid and values", "Shows each pixel and its value when you zoom in far", &Preferences::shows_pixel_grid},
    {"Rejected objects", "Draws the objects that a limit or the border dropped as ghosts",
     &Preferences::shows_rejected_objects},
});

/// Edits `value`, which is from `min` to 1.
void draw_setting_slider(Ui& ui, Column& column, std::string_view label, double& value, double min,
                         double default_value) {
  const std::string id = std::format("display.{}", label);
  Rect row = column.allocate_row(display_row_height).make_centred_row(ui.scale_px(24));
  draw_text(ui, row.cut_left_strip(ui.scale_px(84)), label, label_style);
  const Rect reset_box = row.cut_right_strip(row.get_height());
  const auto convert_to_position = [&](double setting) { return std::clamp((setting - min) / (1 - min), 0.0, 1.0); };
  if (const auto position =
          draw_stepped_slider(ui, id, row, {convert_to_position(value), convert_to_position(0)}, 0.01))
    value = std::lerp(min, 1.0, *position);
  if (value != default_value && draw_button(ui, id + ".reset", reset_box, {.icon = Icon::reset, .help = "Reset"}))
    value = default_value;
}

void draw_colour_map_choice(Ui& ui, Column& column, Preferences& preferences) {
  std::vector<Segment> segments;
  segments.reserve(colour_maps.size());
  for (const ColourMap& map : colour_maps) segments.push_back({map.name, "The colour map of gray images"});
  const Rect row = column.allocate_row(display_row_height + 4).make_centred_row(ui.scale_px(26));
  if (const auto chosen = draw_segmented_control(ui, "display", row, segments, size_t(preferences.colour_map)))
    preferences.colour_map = int(*chosen);
}

void draw_overlay_colour(Ui& ui, Column& column, int colour, Preferences& preferences, NoticeList& notices) {
  Rect row = column.allocate_row(display_row_height + 4).make_centred_row(ui.scale_px(26));
  draw_text(ui, row.cut_left_strip(ui.scale_px(84)), "Colour", label_style);
  const Button automatic{.label = "Auto",
                         .help = "Chooses a colour that is rare in the image",
                         .variant = Button::Variant::filled,
                         .is_checked = preferences.overlay_colour < 0};
  if (draw_button(ui, "display.Auto", row.cut_left_strip(measure_button_width(ui, automatic)), automatic))
    preferences.overlay_colour = Preferences().overlay_colour;
  if (const auto typed =
          draw_value_box(ui, "display.colour", row.cut_right_strip(ui.scale_px(88)), std::format("#{:06X}", colour))) {
    notices.clear_input_error();
    const std::optional<int> parsed = parse_hex_colour(*typed);
    if (!parsed) notices.set_input_error("Write the colour as six hexadecimal digits, such as #FFA826.");
    preferences.overlay_colour = parsed.value_or(preferences.overlay_colour);
  }
  fill_rounded_rect(ui, row.make_inset(ui.scale_px(metrics::gap), ui.scale_px(2)), pack_rgb(colour));
  const Rect picker = column.allocate_row(colour_picker_height).make_inset(0, ui.scale_px(4));
  if (const std::optional<int> picked = draw_colour_picker(ui, "display.picker", picker, colour))
    preferences.overlay_colour = *picked;
}

}  // namespace

void draw_display_popup(Ui& ui, Document& document, const Preview* preview, Preferences& preferences,
                        NoticeList& notices, const Rect& anchor, bool opens) {
  constexpr const char* id = "display.menu";
  if (opens) ImGui::OpenPopup(id);
  // Several layers have their own colours.
  const bool has_colour = document.layers.get_layer_count() == 1;
  const float height = 24 + 2 * 24 + 4 * display_row_height + 4 + metrics::gap +
                       display_toggles.size() * metrics::control +
                       (has_colour ? display_row_height + 4 + colour_picker_height : 0);
  const Popup popup(ui, id, anchor, {ui.scale_px(308), ui.scale_px(height + 4)});
  if (!popup) return;
  Column column(ui, ui.scale_px(metrics::padding), ui.scale_px(metrics::padding));

  draw_text(ui, column.allocate_row(24), "Image", {palette::accent, Font::small});
  draw_setting_slider(ui, column, "Brightness", document.display_adjustment.brightness, -1, 0);
  draw_setting_slider(ui, column, "Contrast", document.display_adjustment.contrast, -1, 0);
  draw_colour_map_choice(ui, column, preferences);

  draw_text(ui, column.allocate_row(24), "Overlay", {palette::accent, Font::small});
  double opacity = preferences.overlay_opacity_percent / 100.0;
  draw_setting_slider(ui, column, "Opacity", opacity, 0, Preferences().overlay_opacity_percent / 100.0);
  preferences.overlay_opacity_percent = int(std::lround(100 * opacity));
  if (has_colour) {
    draw_overlay_colour(ui, column, unpack_rgb(get_selected_layer_colour(document.layers, preferences, preview)),
                        preferences, notices);
  }

  column.add_spacing(metrics::gap);
  column.add_indent(-metrics::gap);
  for (const auto& [label, help, is_enabled] : display_toggles) {
    preferences.*is_enabled ^= draw_check_row(ui, std::format("display.{}", label),
                                              column.allocate_row(metrics::control), label, preferences.*is_enabled);
    add_tooltip(ui, help);
  }
}

}  // namespace limen::gui
