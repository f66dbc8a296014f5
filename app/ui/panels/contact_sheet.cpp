#include "app/ui/panels/contact_sheet.hpp"

#include <algorithm>
#include <array>
#include <format>

#include "app/ui/image/scenes.hpp"
#include "app/ui/panels/contact_sheet_export.hpp"
#include "app/ui/toolkit/widgets.hpp"

namespace limen::gui {
namespace {

constexpr float sheet_caption_height = 42;
constexpr float sheet_gap = 8;
constexpr float min_sheet_tile_width = 160;
/// In seconds. Limits the redraw rate, so that drawing results does not slow down computing them.
constexpr double sheet_poll_interval = 0.05;

/// The largest tile size at which all images are visible, or else the minimum size with scrolling.
struct SheetGrid {
  size_t columns = 1;
  ImVec2 tile;

  /// `aspect_ratio` is image height divided by width.
  SheetGrid(const Ui& ui, const Rect& area, size_t count, float aspect_ratio) {
    const float gap = ui.scale_px(sheet_gap);
    const auto max_columns =
        size_t(std::max((area.get_width() + gap) / (ui.scale_px(min_sheet_tile_width) + gap), 1.F));
    for (;; ++columns) {
      tile.x = std::max(std::floor((area.get_width() + gap) / float(columns) - gap), 1.F);
      tile.y = std::round(tile.x * aspect_ratio) + ui.scale_px(sheet_caption_height);
      if (columns == max_columns || float(divide_rounding_up(count, columns)) * (tile.y + gap) <= area.get_height())
        break;
    }
  }
};

float compute_median_aspect_ratio(std::span<const Document> documents) {
  std::vector<float> aspect_ratios(documents.size());
  std::ranges::transform(documents, aspect_ratios.begin(), [](const Document& document) {
    return float(document.get_info().size.height) / float(document.get_info().size.width);
  });
  const auto median = aspect_ratios.begin() + std::ssize(aspect_ratios) / 2;
  std::ranges::nth_element(aspect_ratios, median);
  return std::clamp(*median, 0.5F, 1.5F);
}

/// Uses two rows if `area` is tall enough, otherwise one.
void draw_sheet_header(Ui& ui, const ContactSheetContext& context, Rect area) {
  BatchGrid& sheet = context.sheet;
  Rect row = area.cut_top_strip(ui.scale_px(metrics::control));
  Rect second_row = Rect(area).cut_bottom_strip(ui.scale_px(metrics::control));
  Rect& toggle_row = area.get_height() >= ui.scale_px(metrics::control) ? second_row : row;
  const auto allocate_rect = [&](Rect& from, float width) {
    const Rect box = from.cut_right_strip(width);
    from.cut_right_strip(ui.scale_px(metrics::gap));
    return box;
  };
  const Button done{.label = "Done", .help = "Back to the current image", .variant = Button::Variant::filled};
  if (draw_button(ui, "sheet.close", allocate_rect(row, measure_button_width(ui, done)), done)) sheet.hide_grid();
  draw_export_button(ui, context, row);
  row.cut_right_strip(ui.scale_px(metrics::gap));
  const Button outliers_button{
      .label = "Odd first",
      .help = "Puts first the images whose count or foreground is furthest from that of the others",
      .variant = Button::Variant::filled,
      .is_checked = sheet.sorts_outliers_first};
  sheet.sorts_outliers_first ^= draw_button(
      ui, "sheet.odd-first", allocate_rect(toggle_row, measure_button_width(ui, outliers_button)), outliers_button);
  const std::array<Segment, 2> modes{{{"These steps", "Tries the steps on the right on every image, and changes none"},
                                      {"Their own", "Runs each image with the steps that it has"}}};
  if (const auto mode = draw_segmented_control(ui, "sheet.steps", allocate_rect(toggle_row, ui.scale_px(196)), modes,
                                               sheet.is_using_own_steps() ? 1 : 0)) {
    sheet.choose_own_steps(*mode == 1);
  }

  const size_t count = sheet.get_tiles().size();
  if (row.get_width() > ui.scale_px(90))
    draw_inline_text(ui, row, format_count_with_noun(count, "image"), heading_style);
  const LayerList& layers = context.documents.get_current_document()->layers;
  const std::string& layer_name = layers.get_selected_layer().name;
  if (layers.get_layer_count() > 1 &&
      row.get_width() > measure_text(ui, layer_name, Font::strong).x + ui.scale_px(metrics::gap)) {
    row.cut_left_strip(ui.scale_px(metrics::gap));
    draw_inline_text(ui, row, layer_name,
                     {get_selected_layer_colour(layers, context.preferences, nullptr), Font::strong});
  }
  row.cut_left_strip(ui.scale_px(metrics::padding));
  if (sheet.get_pending_tile_count() > 0 && row.get_width() > ui.scale_px(30)) {
    draw_progress_bar(ui, row.cut_left_strip(std::min(ui.scale_px(80), row.get_width())),
                      1 - double(sheet.get_pending_tile_count()) / double(count));
  } else if (const size_t outlier_count = sheet.count_outlier_tiles(); outlier_count > 0) {
    draw_text_if_it_fits(ui, row, std::format("{} odd", format_grouped_integer(outlier_count)), {palette::warning});
  }
}

void draw_sheet_caption(Ui& ui, Rect box, const Document& document, const BatchGrid::Tile& tile) {
  box = box.make_inset(ui.scale_px(8), ui.scale_px(5));
  Rect name = box.cut_top_strip(box.get_height() / 2);
  if (document.is_stack()) {
    const std::string plane = std::format("{}/{}", document.plane + 1, document.get_info().get_plane_count());
    draw_text(ui, name.cut_right_strip(measure_text(ui, plane, Font::small).x + ui.scale_px(6)), plane,
              {palette::faint, Font::small, Align::right});
  }
  draw_text(ui, name, document.get_name(), {palette::text, Font::small});
  const TextStyle style{tile.is_current ? palette::muted : palette::faint, Font::small};
  if (!tile.result) return draw_text(ui, box, "…", style);
  const std::optional<Totals>& counts = tile.result->counts;
  if (!counts) return draw_text(ui, box, tile.result->message.empty() ? "No threshold" : "Failed", style);
  draw_inline_text(ui, box, format_count_with_noun(counts->object_count, "object"), style);
  draw_text_if_it_fits(ui, box, std::format("{:.1f}%", 100 * counts->get_area_fraction()),
                       {style.colour, Font::small, Align::right});
}

void draw_outlier_badge(Ui& ui, Rect image_rect, std::string_view reason) {
  image_rect = image_rect.make_inset(ui.scale_px(6), ui.scale_px(6));
  Rect badge = image_rect.cut_top_strip(ui.scale_px(20))
                   .cut_left_strip(measure_text(ui, reason, Font::small).x + ui.scale_px(14));
  fill_rect(badge, palette::warning, ui.scale_px(10));
  draw_text(ui, badge, reason, {palette::canvas, Font::small, Align::centre});
}

}  // namespace

void ContactSheet::begin_frame() {
  std::erase_if(textures_, [](auto& entry) { return !entry.second.was_drawn; });
  for (auto& [thumbnails, textures] : textures_) textures.was_drawn = false;
}

void ContactSheet::draw_panel(Ui& ui, const ContactSheetContext& context, const Rect& area) {
  const Panel panel("sheet", area, palette::none);
  BatchGrid& sheet = context.sheet;
  Rect remaining = area;
  const Rect header = remaining.cut_top_strip(ui.scale_px(area.get_width() < ui.scale_px(620) ? 80 : 44))
                          .make_inset(ui.scale_px(metrics::padding), ui.scale_px(metrics::gap));
  std::optional<size_t> clicked;
  {
    const ScrollArea scroll("tiles", remaining);
    const float gap = ui.scale_px(sheet_gap);
    const size_t count = context.documents.get_documents().size();
    const Rect content_rect = remaining.make_inset(ui.scale_px(metrics::padding), ui.scale_px(2));
    const SheetGrid grid(ui, content_rect, count, compute_median_aspect_ratio(context.documents.get_documents()));
    const float row_pitch = grid.tile.y + gap;
    Column column(ui, 0, ui.scale_px(2));
    const float top = column.get_remaining_rect().top;
    column.add_spacing(float(divide_rounding_up(count, grid.columns)) * row_pitch / ui.scale);

    // Prefetch one row above and one below the visible range.
    const auto first = size_t(std::max((remaining.top - top) / row_pitch - 1, 0.F)) * grid.columns;
    const size_t end = std::min(size_t(std::max((remaining.bottom - top) / row_pitch + 2, 0.F)) * grid.columns, count);
    const Size thumbnail_size =
        compute_sample_size(Rect::make_from_corner({}, {grid.tile.x, grid.tile.y - ui.scale_px(sheet_caption_height)}));
    sheet.update_tiles(first, end, thumbnail_size, ImGui::IsAnyMouseDown());
    for (size_t grid_index = first; grid_index < end; ++grid_index) {
      const auto [row, column_index] = std::div(int(grid_index), int(grid.columns));
      const Rect box = Rect::make_from_corner(
          {content_rect.left + float(column_index) * (grid.tile.x + gap), top + float(row) * row_pitch}, grid.tile);
      ui.widget_rects[std::format("sheet.place.{}", grid_index)] = box;
      if (draw_tile(ui, context, sheet.get_display_order()[grid_index], box))
        clicked = sheet.get_display_order()[grid_index];
    }
  }
  const auto modes = std::pair(sheet.sorts_outliers_first, sheet.is_using_own_steps());
  draw_sheet_header(ui, context, header);
  if (clicked) sheet.open_document(*clicked);
  if (sheet.is_busy()) ui.schedule_redraw(sheet_poll_interval);
  if (!sheet.is_shown() || modes != std::pair(sheet.sorts_outliers_first, sheet.is_using_own_steps()))
    ui.schedule_redraw(0);
}

bool ContactSheet::draw_tile(Ui& ui, const ContactSheetContext& context, size_t document_index, const Rect& box) {
  const BatchGrid::Tile& tile = context.sheet.get_tiles()[document_index];
  const bool clicked = add_hit_area(ui, std::format("sheet.image.{}", document_index), box);
  const bool hovered = ImGui::IsItemHovered();
  const std::string message = tile.result ? tile.result->message : "";
  add_tooltip(
      ui, std::format("{}{}{}\nClick to open it.", context.documents.get_documents()[document_index].describe_source(),
                      message.empty() ? "" : "\n", message));

  fill_rounded_rect(ui, box, palette::card);
  Rect image_rect = box;
  draw_sheet_caption(ui, image_rect.cut_bottom_strip(ui.scale_px(sheet_caption_height)),
                     context.documents.get_documents()[document_index], tile);
  if (tile.result && tile.result->thumbnails) {
    draw_thumbnails(ui, context, tile.result->thumbnails, image_rect);
  } else {
    const bool failed = tile.result && tile.result->request.max_size;
    draw_icon(ui, image_rect, failed ? Icon::error : Icon::image, failed ? palette::error : palette::faint);
  }
  if (!tile.outlier_score.reason.empty()) draw_outlier_badge(ui, image_rect, tile.outlier_score.reason);
  if (const bool is_current = document_index == context.documents.get_current_index(); is_current || hovered) {
    ImGui::GetWindowDrawList()->AddRect(box.get_min_corner(), box.get_max_corner(),
                                        is_current ? palette::accent : palette::text, ui.scale_px(metrics::rounding), 0,
                                        ui.scale_px(2));
  }
  return clicked;
}

void ContactSheet::draw_thumbnails(Ui& ui, const ContactSheetContext& context,
                                   const std::shared_ptr<const TileThumbnails>& thumbnails, const Rect& box) {
  const auto [entry, is_new] = textures_.try_emplace(thumbnails);
  Textures& textures = entry->second;
  textures.was_drawn = true;
  const auto upload_thumbnail = [](std::optional<Texture>& texture, const Thumbnail& texels) {
    if (!texels.rgba.empty()) texture.emplace(texels);
  };
  if (is_new) {
    upload_thumbnail(textures.original, thumbnails->original);
    upload_thumbnail(textures.filtered, thumbnails->filtered);
    upload_thumbnail(textures.mask, thumbnails->mask);
  }

  const Size size = thumbnails->original.size;
  const float scale = std::min(box.get_width() / float(size.width), box.get_height() / float(size.height));
  const Rect image_rect =
      box.make_centred_rect(std::round(float(size.width) * scale), std::round(float(size.height) * scale));
  const float rounding =
      image_rect.top - box.top < 2 && image_rect.left - box.left < 2 ? ui.scale_px(metrics::rounding) : 0;
  const auto draw_layer = [&](const Texture& texture, ImU32 tint) {
    draw_texture(image_rect, texture.get_id(), rounding, ImDrawFlags_RoundCornersTop, tint);
  };
  const bool is_mask_alone = context.state.view == View::mask && textures.mask;
  const bool is_filtered = context.state.view == View::filtered && textures.filtered;
  draw_layer(is_filtered ? *textures.filtered : *textures.original, is_mask_alone ? IM_COL32_BLACK : IM_COL32_WHITE);
  if (!textures.mask || context.state.view < View::overlay) return;
  draw_layer(*textures.mask,
             is_mask_alone ? IM_COL32_WHITE
                           : replace_alpha(get_selected_layer_colour(context.documents.get_current_document()->layers,
                                                                     context.preferences, context.preview),
                                           170));
}

}  // namespace limen::gui
