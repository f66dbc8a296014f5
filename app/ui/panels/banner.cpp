#include "app/ui/panels/banner.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <filesystem>
#include <format>
#include <optional>
#include <span>
#include <string_view>

#include "app/ui/toolkit/widgets.hpp"
#include "gpu/core/formatting.hpp"

namespace limen::gui {
namespace {

/// Returns the index of the button clicked. The first button is the primary one.
std::optional<size_t> draw_floating_banner(Ui& ui, const Rect& area, std::string_view text,
                                           std::span<const std::string_view> button_labels = {}) {
  float width = measure_text(ui, text).x + ui.scale_px(button_labels.empty() ? 24 : 28);
  for (const std::string_view label : button_labels)
    width += measure_button_width(ui, {.label = label}) + ui.scale_px(4);
  const float height = ui.scale_px(button_labels.empty() ? 28 : 36);
  width = std::min(width, area.get_width() - ui.scale_px(16));
  Rect box = Rect::make_from_corner({area.make_centred_rect(width, 0).left, area.top + ui.scale_px(metrics::gap)},
                                    {width, height});
  // A hint without buttons must not intercept mouse input to the image.
  const Panel panel(button_labels.empty() ? "hint" : "banner", box, palette::none,
                    button_labels.empty() ? Panel::Level::click_through : Panel::Level::floating);
  fill_rounded_rect(ui, box, button_labels.empty() ? palette::label_background : palette::card);
  if (!button_labels.empty()) stroke_rounded_rect(ui, box, palette::raised);

  std::optional<size_t> clicked;
  for (size_t i = button_labels.size(); i-- > 0;) {
    const Button button_spec{.label = button_labels[i],
                             .variant = i == 0 ? Button::Variant::primary : Button::Variant::flat};
    box.cut_right_strip(ui.scale_px(4));
    const Rect button_rect =
        box.cut_right_strip(measure_button_width(ui, button_spec)).make_centred_row(ui.scale_px(metrics::control));
    if (draw_button(ui, std::format("banner.{}", button_labels[i]), button_rect, button_spec)) clicked = i;
  }
  box.cut_left_strip(ui.scale_px(metrics::padding));
  draw_text(ui, box, text);
  return clicked;
}

std::string_view get_tool_hint(Tool tool) {
  switch (tool) {
    case Tool::rectangle: return "Drag a rectangle. Shift: square. Ctrl: exclude it.";
    case Tool::ellipse: return "Drag an ellipse. Shift: circle. Ctrl: exclude it.";
    case Tool::polygon: return "Click the corners, then the first again. Ctrl: exclude it.";
    case Tool::crop: return "Drag around the part to keep. Shift: square.";
    case Tool::line: return "Drag a line. Shift: horizontal or vertical.";
    case Tool::positive_brush: return "Paint on what should be selected.";
    case Tool::negative_brush: return "Paint on what should not be selected.";
    case Tool::pipette: return "Click a colour. Drag or Shift-click to take in more.";
    default: return "";
  }
}

std::string describe_inspection(const Preview& preview) {
  const StepResult& step_result = preview.get_displayed_result();
  const size_t step_count = std::min(*preview.options.inspected_step_count, preview.completed_step_count);
  const std::string location = step_count == 0
                                   ? "Before any step"
                                   : std::format("After {}", get_step_info(preview.get_steps()[step_count - 1]).title);
  return step_result.mask ? std::format("{} · {}", location,
                                        format_count_with_noun(step_result.mask.get_label_map().count, "object"))
                          : location;
}

void draw_step_suggestion(Ui& ui, const BannerContext& context, const Rect& area,
                          const BatchGrid::StepSuggestion& suggestion) {
  const std::string text = area.get_width() < ui.scale_px(600)
                               ? "The sheet showed other steps"
                               : std::format("The sheet showed the steps of {}", suggestion.source_name);
  const auto clicked_index =
      draw_floating_banner(ui, area, text, std::array<std::string_view, 2>{"Use them", "Keep its own"});
  if (clicked_index == 0) context.documents.get_current_document()->set_layers(suggestion.layers);
  if (clicked_index) context.sheet.dismiss_suggestion();
}

void draw_recovery_offer(Ui& ui, SessionAutosaver& autosaver, const Rect& area) {
  const RestoreOffer& offer = *autosaver.get_offer();
  const std::string text =
      area.get_width() < ui.scale_px(600)
          ? "Your earlier work"
          : std::format("Your work on {}, {}", describe_session(offer.get_image_name(), offer.snapshot.images.size()),
                        describe_age(offer.edit_time));
  const auto clicked_index =
      draw_floating_banner(ui, area, text, std::array<std::string_view, 3>{"Restore", "Not now", "Discard"});
  if (clicked_index == 0) autosaver.restore_offer();
  if (clicked_index == 1) autosaver.dismiss_offer();
  if (clicked_index == 2) autosaver.discard_offer();
}

std::string describe_group_offer(const GroupOffer& offer) {
  if (!offer.is_pattern_suggested()) return "Join the files whose names differ only in {channel}, {z} or {t}";
  return std::format("{} look like {} with the channels {}",
                     format_count_with_noun(offer.suggestion.files.size(), "file"),
                     format_count_with_noun(offer.image_count, "image"), join_strings(offer.channel_names, ", "));
}

void draw_group_offer(Ui& ui, DocumentLoader& loader, GroupOffer& offer, const Rect& area) {
  const float width = std::min(ui.scale_px(540), area.get_width() - ui.scale_px(16));
  Rect box = Rect::make_from_corner({area.make_centred_rect(width, 0).left, area.top + ui.scale_px(metrics::gap)},
                                    {width, ui.scale_px(72)});
  const Panel panel("banner", box, palette::none, Panel::Level::floating);
  fill_rounded_rect(ui, box, palette::card);
  stroke_rounded_rect(ui, box, palette::raised);
  box = box.make_inset(ui.scale_px(metrics::gap), ui.scale_px(metrics::gap));
  Rect row = box.cut_bottom_strip(ui.scale_px(metrics::control));
  box.cut_bottom_strip(ui.scale_px(4));
  draw_text(ui, box.make_inset(ui.scale_px(4), 0), describe_group_offer(offer));

  const Button dismiss{.label = "Not now"};
  const Button accept{.label = "Group", .variant = Button::Variant::primary};
  const Rect dismiss_box = row.cut_right_strip(measure_button_width(ui, dismiss));
  row.cut_right_strip(ui.scale_px(4));
  const Rect accept_box = row.cut_right_strip(measure_button_width(ui, accept));
  row.cut_right_strip(ui.scale_px(metrics::gap));
  const bool is_entered = draw_text_box(ui, "group.pattern", row, offer.pattern);
  add_tooltip(ui,
              "The files' names. {channel}, {z} and {t} are joined; any other field becomes a column of the tables.");
  const bool is_accepted = draw_button(ui, "group.accept", accept_box, accept) || is_entered;
  if (draw_button(ui, "group.dismiss", dismiss_box, dismiss)) {
    loader.dismiss_group_offer();
  } else if (is_accepted) {
    loader.accept_group_offer();
  }
}

}  // namespace

std::string describe_session(const std::filesystem::path& image_name, size_t image_count) {
  const std::string name = escape_non_printable(image_name);
  return image_count == 1 ? name : std::format("{} and {} more", name, format_grouped_integer(image_count - 1));
}

std::string describe_age(EditTime time) {
  const auto age = std::chrono::time_point_cast<EditTime::duration>(std::chrono::system_clock::now()) - time;
  const auto minutes = std::chrono::duration_cast<std::chrono::minutes>(age).count();
  if (minutes < 1) return "just now";
  if (minutes < 60) return format_count_with_noun(minutes, "minute") + " ago";
  return (minutes < 24 * 60 ? format_count_with_noun(minutes / 60, "hour")
                            : format_count_with_noun(minutes / 60 / 24, "day")) +
         " ago";
}

void draw_banner(Ui& ui, const BannerContext& context, const Rect& area) {
  if (context.sheet.is_shown() || (context.state.shows_gallery && context.previews.get_displayed_preview())) return;

  if (const Preview* preview = context.previews.get_displayed_preview();
      preview && preview->options.inspected_step_count) {
    if (draw_floating_banner(ui, area, describe_inspection(*preview),
                             std::array<std::string_view, 1>{"Show the result"})) {
      context.documents.get_current_document()->inspected_step_id.reset();
    }
  } else if (preview && !preview->view_error.empty()) {
    draw_floating_banner(ui, area, "Not available: " + preview->view_error);
  } else if (preview && context.state.tool == Tool::pipette && !context.state.pipette_key.empty()) {
    draw_floating_banner(ui, area, format_key_label(context.state.pipette_key) + ": click a typical area.");
  } else if (preview && context.state.tool != Tool::pan) {
    // The correction tool has a bar of its own.
    if (context.state.tool != Tool::correct) draw_floating_banner(ui, area, get_tool_hint(context.state.tool));
  } else if (const BatchGrid::StepSuggestion* suggestion = context.sheet.get_suggestion()) {
    draw_step_suggestion(ui, context, area, *suggestion);
  } else if (GroupOffer* offer = context.loader.get_group_offer()) {
    draw_group_offer(ui, context.loader, *offer, area);
  } else if (context.autosaver.get_offer()) {
    draw_recovery_offer(ui, context.autosaver, area);
  }
}

}  // namespace limen::gui
