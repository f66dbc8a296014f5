#include "app/ui/panels/channels_popup.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "app/io/channel_names.hpp"
#include "app/ui/image/layer_colours.hpp"
#include "app/ui/toolkit/widgets.hpp"
#include "gpu/core/name_matching.hpp"

namespace limen::gui {
namespace {

constexpr float channel_row_height = 34;
constexpr float level_box_width = 70;

constexpr auto channel_colour_choices = std::to_array<NamedColour>({{"Blue", pack_rgb(channel_colour::blue)},
                                                                    {"Green", pack_rgb(channel_colour::green)},
                                                                    {"Red", pack_rgb(channel_colour::red)},
                                                                    {"Magenta", pack_rgb(channel_colour::magenta)},
                                                                    {"Cyan", pack_rgb(channel_colour::cyan)},
                                                                    {"Yellow", pack_rgb(channel_colour::yellow)},
                                                                    {"Orange", pack_rgb(channel_colour::orange)},
                                                                    {"Gray", pack_rgb(channel_colour::white)}});

DisplayRange convert_to_file_units(Contrast contrast, const DisplayImage& image) {
  return {contrast.black + image.value_offset, contrast.white + image.value_offset};
}

void draw_level_box(Ui& ui, const std::string& id, const Rect& box, double DisplayRange::* level, DisplayRange range,
                    ChannelDisplay& channel, NoticeList& notices) {
  const std::string text =
      std::abs(range.*level) < 1 ? std::format("{:.3g}", range.*level) : format_value(range.*level);
  const std::optional<std::string> typed = draw_value_box(ui, id, box, text);
  if (!typed) return;
  notices.clear_input_error();
  range.*level = parse_number(*typed).value_or(NAN);
  if (range.black < range.white && std::isfinite(float(range.*level))) {
    channel.range = range;
  } else {
    notices.set_input_error("A channel's black level must be a number below its white level.");
  }
}

void draw_range_slider(Ui& ui, const std::string& id, const Rect& box, const DisplayImage& image, DisplayRange range,
                       ChannelDisplay& channel) {
  const auto [min, max] = convert_to_file_units(image.full_range, image);
  const auto convert_to_x = [&](double value) {
    return box.left + box.get_width() * float(std::clamp((value - min) / (max - min), 0.0, 1.0));
  };
  const KnobDrag drag =
      drag_nearest_knob(ui, id, box, std::array{convert_to_x(range.black), convert_to_x(range.white)});
  add_tooltip(ui, "The values that are drawn black and in full colour");
  if (drag.x) {
    // A power of ten, so that the boxes show short numbers.
    const double step = std::max(std::pow(10, std::floor(std::log10((max - min) / 500))),
                                 image.channels.front().is_float() ? 0.0 : 1.0);
    const double fraction = std::clamp(double(*drag.x - box.left) / box.get_width(), 0.0, 1.0);
    const double value = step * std::round(std::lerp(min, max, fraction) / step);
    if (drag.nearest_index == 0) range.black = std::min(value, range.white - step);
    if (drag.nearest_index == 1) range.white = std::max(value, range.black + step);
    channel.range = range;
  }
  const Rect track = box.make_centred_row(ui.scale_px(6));
  const std::array knobs{convert_to_x(range.black), convert_to_x(range.white)};
  const ImU32 colour = pack_rgb(channel.colour);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  fill_rect(track, palette::control, ui.scale_px(3));
  canvas.AddRectFilledMultiColor({knobs[0], track.top}, {knobs[1], track.bottom}, IM_COL32_BLACK, colour, colour,
                                 IM_COL32_BLACK);
  for (size_t index = 0; index < knobs.size(); ++index) {
    canvas.AddCircleFilled({knobs[index], box.get_centre().y}, ui.scale_px(6),
                           drag.is_highlighted && drag.nearest_index == index ? palette::accent : palette::text, 24);
  }
}

void draw_channel_range(Ui& ui, const std::string& id, Rect row, const DisplayImage& image, ChannelDisplay& channel,
                        NoticeList& notices) {
  const Rect reset_box = row.cut_right_strip(row.get_height());
  const DisplayRange range = channel.range.value_or(convert_to_file_units(image.contrast, image));
  draw_level_box(ui, id + ".black", row.cut_left_strip(ui.scale_px(level_box_width)), &DisplayRange::black, range,
                 channel, notices);
  draw_level_box(ui, id + ".white", row.cut_right_strip(ui.scale_px(level_box_width)), &DisplayRange::white, range,
                 channel, notices);
  draw_range_slider(ui, id + ".range", row.make_inset(ui.scale_px(14), 0), image, range, channel);
  if (channel.range && draw_button(ui, id + ".reset", reset_box, {.icon = Icon::reset, .help = "Automatic contrast"}))
    channel.range.reset();
}

void draw_channel_row(Ui& ui, Rect row, Document& document, size_t index, const Preview* preview, NoticeList& notices) {
  const std::string id = std::format("composite.{}", index + 1);
  ChannelDisplay& channel = document.composite.channels[index];
  const bool can_toggle = document.composite.can_toggle_channel(index);
  const std::string help = can_toggle
                               ? (channel.is_visible ? "Hide this channel" : "Show this channel")
                               : std::format("From 1 to {} channels are shown at once", max_visible_channel_count);
  const Button visibility{
      .icon = channel.is_visible ? Icon::visible : Icon::hidden, .help = help, .enabled = can_toggle};
  channel.is_visible ^= draw_button(ui, id + ".visible", row.cut_left_strip(row.get_height()), visibility);
  if (const std::optional<size_t> chosen =
          draw_swatch_button(ui, id + ".colour", row.cut_left_strip(row.get_height()), pack_rgb(channel.colour),
                             channel.is_visible, channel_colour_choices, "Choose the channel's colour")) {
    channel.colour = unpack_rgb(channel_colour_choices[*chosen].colour);
  }
  draw_text(ui, row.cut_left_strip(ui.scale_px(92)).make_inset(ui.scale_px(4), 0),
            document.get_info().channel_names[index], {channel.is_visible ? palette::text : palette::muted});
  if (preview && preview->composite_channels.contains(int(index)))
    draw_channel_range(ui, id, row, preview->composite_channels.at(int(index)), channel, notices);
}

void draw_composite_actions(Ui& ui, Rect row, DocumentList& documents) {
  Document& document = *documents.get_current_document();
  const std::array segments{Segment{"Composite", "The visible channels together, each in its colour"},
                            Segment{"One channel", "Only the channel that the steps work on, in gray"}};
  if (const auto chosen = draw_segmented_control(ui, "composite.mode", row.cut_left_strip(ui.scale_px(216)), segments,
                                                 document.composite.is_enabled ? 0 : 1)) {
    document.composite.is_enabled = chosen == 0;
  }
  if (documents.get_documents().size() == 1) return;
  const Button share{.label = "Use for all",
                     .help = "Gives these settings to every open image that has the same channels",
                     .variant = Button::Variant::filled,
                     .enabled = documents.can_share_composite()};
  if (draw_button(ui, "composite.all", row.cut_right_strip(measure_button_width(ui, share)), share))
    documents.share_composite();
}

}  // namespace

void draw_channels_button(Ui& ui, DocumentList& documents, const Preview* preview, NoticeList& notices,
                          const Rect& box) {
  constexpr const char* id = "composite.menu";
  Document& document = *documents.get_current_document();
  const Button button{.label = document.composite.is_enabled ? "Composite" : "One channel",
                      .help = "The colour and contrast of each channel. They change no result.",
                      .variant = Button::Variant::filled,
                      .opens_menu = true};
  if (draw_button(ui, "composite", box, button)) ImGui::OpenPopup(id);

  const size_t channel_count = document.composite.channels.size();
  const float height = 2 * ui.scale_px(metrics::gap) + float(channel_count + 1) * ui.scale_px(channel_row_height);
  const Popup popup(ui, id, {ui.scale_px(metrics::gap), box.top, box.right, box.bottom},
                    {ui.scale_px(472), height + 2});
  if (!popup) return;
  Column column(ui, ui.scale_px(metrics::gap), ui.scale_px(metrics::gap));
  const auto allocate_row = [&] { return column.allocate_row(channel_row_height).make_centred_row(ui.scale_px(26)); };
  draw_composite_actions(ui, allocate_row(), documents);
  const std::vector<ChannelDisplay> old_channels = document.composite.channels;
  for (size_t index = 0; index < channel_count; ++index)
    draw_channel_row(ui, allocate_row(), document, index, preview, notices);
  document.composite.is_enabled |= document.composite.channels != old_channels;
}

}  // namespace limen::gui
