#include "app/ui/panels/image_details.hpp"

#include <algorithm>
#include <charconv>
#include <format>

#include "app/io/units.hpp"
#include "app/ui/panels/channels_popup.hpp"
#include "app/ui/toolkit/menu.hpp"

namespace limen::gui {
namespace {

constexpr float summary_height = 46;
constexpr float field_height = 36;
constexpr float track_height = 20;
constexpr float caption_height = 20;
constexpr float action_height = 32;
constexpr float label_width = 72;

Rect draw_labelled_row(Ui& ui, Column& column, std::string_view label) {
  Rect row = column.allocate_row(field_height).make_centred_row(ui.scale_px(metrics::control));
  draw_text(ui, row.cut_left_strip(ui.scale_px(label_width)), label, label_style);
  return row;
}

void draw_summary(Ui& ui, Rect box, const ImageInfo& info, Size size) {
  draw_text(ui, box.cut_top_strip(ui.scale_px(22)), std::format("{} × {}", size.width, size.height), heading_style);
  draw_text(ui, box.cut_top_strip(ui.scale_px(18)),
            std::format("{} · {} {}", info.format, info.format_bit_depth(), info.colour_model), caption_style);
}

void draw_channel_selector(Ui& ui, Column& column, Document& document) {
  if (document.get_steps().has_colour_range()) {
    draw_button(ui, "channel", draw_labelled_row(ui, column, "Channel"),
                {.label = "all colours",
                 .help = "A colour range reads red, green and blue. Take another threshold to choose one.",
                 .variant = Button::Variant::filled,
                 .enabled = false});
    return;
  }
  const ImageInfo& info = document.get_info();
  std::vector<std::string_view> names(info.channel_names.begin(), info.channel_names.end());
  // The first entry needs no step: the channel of a copied layer, the mix for colour, or else the first channel.
  std::string default_name = info.is_rgb ? "gray mix" : "";
  for (const Step& step : document.get_steps().get_enabled_steps()) {
    const std::optional<Field> input =
        get_step_family(step) == Family::labels ? find_role_field(step, Role::layer) : std::nullopt;
    if (input) default_name = "as in " + input->text;
    if (get_step_family(step) == Family::channel && find_role_field(step, Role::colour)) default_name = "stain";
  }
  if (!default_name.empty()) names.insert(names.begin(), default_name);
  const int first_number = default_name.empty() ? 1 : 0;
  const size_t selected = document.get_steps().get_channel().value_or(first_number) - first_number;
  const auto chosen =
      draw_dropdown(ui, "channel", draw_labelled_row(ui, column, "Channel"), names, selected,
                    "The channel that the steps work on. It becomes a step, so that the recipe keeps it.");
  if (chosen)
    document.get_steps().set_channel(*chosen == 0 ? std::nullopt : std::optional(int(*chosen) + first_number));
}

/// `index` is 0-based, and is displayed 1-based.
void draw_axis_selector(Ui& ui, Column& column, const std::string& label, int count, int& index) {
  if (count == 1) return;
  Rect row = draw_labelled_row(ui, column, label);
  const std::string total = std::format("of {}", format_grouped_integer(count));
  draw_text(ui, row.cut_right_strip(measure_text(ui, total).x + ui.scale_px(metrics::gap)), total,
            {palette::muted, Font::body, Align::right});
  if (const auto typed =
          draw_value_box(ui, label + ".value", row.cut_right_strip(ui.scale_px(56)), std::to_string(index + 1))) {
    int number = index + 1;
    std::from_chars(typed->data(), typed->data() + typed->size(), number);
    index = std::clamp(number, 1, count) - 1;
  }
  if (const auto position = draw_stepped_slider(ui, label + ".slider", column.allocate_row(track_height),
                                                {double(index) / (count - 1)}, 1.0 / (count - 1))) {
    index = int(std::lround(*position * (count - 1)));
  }
  add_tooltip(ui, "The left and right arrow keys step through the planes");
}

void draw_plane_selectors(Ui& ui, Column& column, Document& document) {
  const ImageInfo& info = document.get_info();
  int slice = document.plane % info.slice_count;
  int frame = document.plane / info.slice_count;
  draw_axis_selector(ui, column, info.frame_count > 1 ? "Slice" : "Plane", info.slice_count, slice);
  draw_axis_selector(ui, column, "Frame", info.frame_count, frame);
  document.plane = slice + frame * info.slice_count;
}

/// The plane's print resolution, unless it is a placeholder or the file has a calibration.
std::optional<Dpi> find_adoptable_dpi(const Document& document) {
  const PlaneScale scale = document.get_info().get_plane_scale(document.plane);
  return scale.calibration || !get_print_pixel_size(scale) ? std::nullopt : scale.dpi;
}

bool has_pixel_size_actions(const DocumentList& documents) {
  return documents.get_documents().size() > 1 || find_adoptable_dpi(*documents.get_current_document());
}

void draw_pixel_size_actions(Ui& ui, Rect row, DocumentList& documents, NoticeList& notices) {
  Document& document = *documents.get_current_document();
  const PixelSize pixel_size = document.get_pixel_size();
  const std::optional<Dpi> dpi = find_adoptable_dpi(document);
  if (documents.get_documents().size() > 1) {
    const bool has_size = document.pixel_size_override || pixel_size != PixelSize{};
    const std::string help =
        has_size ? std::format("Gives every open image a pixel size of {}", format_pixel_size(pixel_size))
                 : "Type a pixel size, then give it to every open image";
    const Button button_spec{.label = dpi ? "Use for all" : "Use this size for all images",
                             .help = help,
                             .variant = Button::Variant::filled,
                             .enabled = can_copy_pixel_size_to_all(documents)};
    const Rect box =
        row.cut_right_strip(dpi ? measure_text(ui, button_spec.label).x + ui.scale_px(18) : row.get_width());
    if (draw_button(ui, "pixel-size.all", box, button_spec)) copy_pixel_size_to_all(documents, notices);
    row.cut_right_strip(ui.scale_px(4));
  }
  if (!dpi) return;
  const PixelSize print_size = require_dpi_pixel_size(document.get_info(), document.plane);
  const std::string label = dpi->x == dpi->y ? std::format("Use {:.5g} DPI", dpi->x) : "Use the DPI";
  const std::string help = std::format(
      "The file has a print resolution of {:.5g} × {:.5g} DPI. If it is a scan at that resolution, a pixel is {}.",
      dpi->x, dpi->y, format_pixel_size(print_size));
  const Button button_spec{
      .label = label, .help = help, .variant = Button::Variant::filled, .enabled = pixel_size != print_size};
  if (draw_button(ui, "pixel-size.dpi", row, button_spec)) document.set_pixel_size_override(print_size);
}

void draw_pixel_size(Ui& ui, Column& column, Document& document, NoticeList& notices) {
  const Calibration calibration = document.get_info().get_plane_scale(document.plane).calibration;
  const std::string size_text = format_pixel_size(document.get_pixel_size());
  if (const auto typed = draw_value_box(ui, "pixel-size", draw_labelled_row(ui, column, "Pixel size"), size_text)) {
    try {
      document.set_pixel_size_override(typed->empty() ? std::nullopt : std::optional(parse_pixel_size(*typed)));
      notices.clear_input_error();
    } catch (const Error& error) {
      notices.set_input_error(error.what());
    }
  }
  add_tooltip(ui, std::format("{}. Type another, such as 0.65 um or 0.5x0.8 mm.", size_text));

  Rect caption = column.allocate_row(caption_height);
  std::string source = calibration ? std::format("From {}", calibration.source) : "The file has no calibration";
  if (document.pixel_size_override) {
    const bool is_print_size =
        find_adoptable_dpi(document) &&
        document.pixel_size_override == require_dpi_pixel_size(document.get_info(), document.plane);
    source = is_print_size ? "From the print resolution" : "Set by hand";
    const std::string help = std::format("Back to the file's {}", format_pixel_size(calibration.pixel_size));
    if (draw_button(ui, "pixel-size.reset", caption.cut_right_strip(ui.scale_px(24)),
                    {.icon = Icon::reset, .help = help})) {
      document.set_pixel_size_override({});
    }
  }
  draw_text(ui, caption, source, {palette::muted, Font::small, Align::right});
}

}  // namespace

float compute_image_details_height(const Ui& ui, const DocumentList& documents) {
  const ImageInfo& info = documents.get_current_document()->get_info();
  const int axis_count = int(info.slice_count > 1) + int(info.frame_count > 1);
  const int field_count = 1 + int(info.get_channel_count() > 1) +
                          int(!documents.get_current_document()->composite.channels.empty()) + axis_count;
  return 2 * ui.scale_px(metrics::padding) + ui.scale_px(summary_height) +
         float(field_count) * ui.scale_px(field_height) + float(axis_count) * ui.scale_px(track_height) +
         ui.scale_px(caption_height) + (has_pixel_size_actions(documents) ? ui.scale_px(action_height) : 0);
}

void draw_image_details(Ui& ui, DocumentList& documents, const Preview* preview, NoticeList& notices,
                        const Rect& area) {
  const Panel panel("details", area);
  Document& document = *documents.get_current_document();
  Column column(ui, ui.scale_px(metrics::padding + 2), ui.scale_px(metrics::padding));
  const Size size = preview ? preview->final_result.gray.get_size() : document.get_info().size;
  const Rect summary_box = column.allocate_row(summary_height);
  if (document.get_info().group && document.is_unreadable) {
    draw_text(ui, summary_box, "The files form no image", label_style);
  } else {
    draw_summary(ui, summary_box, document.get_info(), size);
  }
  if (document.get_info().get_channel_count() > 1) draw_channel_selector(ui, column, document);
  if (!document.composite.channels.empty())
    draw_channels_button(ui, documents, preview, notices, draw_labelled_row(ui, column, "Show"));
  draw_plane_selectors(ui, column, document);
  draw_pixel_size(ui, column, document, notices);
  if (has_pixel_size_actions(documents)) {
    draw_pixel_size_actions(ui, column.allocate_row(action_height).cut_bottom_strip(ui.scale_px(26)), documents,
                            notices);
  }
}

}  // namespace limen::gui
