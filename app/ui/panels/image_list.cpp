#include "app/ui/panels/image_list.hpp"

#include <format>
#include <span>
#include <utility>

#include "app/ui/commands.hpp"
#include "app/ui/image/scenes.hpp"
#include "app/ui/toolkit/widgets.hpp"

namespace limen::gui {
namespace {

constexpr float image_row_height = 46;

ImVec2 get_thumbnail_size(const Ui& ui) { return {ui.scale_px(48), ui.scale_px(36)}; }

/// Larger images get an icon instead, since generating a thumbnail loads a second copy of the image.
constexpr size_t max_thumbnail_source_area = 300'000'000;

enum class RowAction { none, select, close };

std::string describe_image_size(const Document& document) {
  const ImageInfo& info = document.get_info();
  std::string size = std::format("{} × {}{}", info.size.width, info.size.height,
                                 document.is_stack() ? std::format(" × {}", info.get_plane_count()) : "");
  if (!info.group) return size;
  const std::string file_count = format_count_with_noun(info.group->files.size(), "file");
  return document.is_unreadable ? file_count : std::format("{} · {}", size, file_count);
}

RowAction draw_image_row(Ui& ui, const Document& document, size_t index, bool is_current, GLuint thumbnail, Rect row) {
  const bool hovered = ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
                       ImGui::IsMouseHoveringRect(row.get_min_corner(), row.get_max_corner());
  if (is_current || hovered) fill_rounded_rect(ui, row, is_current ? palette::accent_translucent : palette::hover);

  RowAction action = RowAction::none;
  if (hovered) {
    const Rect box = row.cut_right_strip(ui.scale_px(30)).make_centred_rect(ui.scale_px(24), ui.scale_px(24));
    if (draw_button(ui, std::format("image.{}.close", index), box, {.icon = Icon::close, .help = "Close"})) {
      action = RowAction::close;
    }
  }
  if (add_hit_area(ui, std::format("image.{}", index), row)) action = RowAction::select;
  add_tooltip(ui, document.describe_source());

  const Rect thumbnail_rect =
      row.cut_left_strip(ui.scale_px(60)).make_centred_rect(get_thumbnail_size(ui).x, get_thumbnail_size(ui).y);
  if (thumbnail != 0 && !document.is_unreadable) {
    ui.widget_rects[std::format("image.{}.thumbnail", index)] = thumbnail_rect;
    draw_texture(thumbnail_rect, thumbnail, ui.scale_px(4));
  } else {
    fill_rect(thumbnail_rect, palette::card, ui.scale_px(4));
    const Icon icon = document.is_unreadable ? Icon::error : document.is_stack() ? Icon::stack : Icon::image;
    draw_icon(ui, thumbnail_rect, icon, document.is_unreadable ? palette::error : palette::faint);
  }
  row.cut_right_strip(hovered ? 0 : ui.scale_px(6));
  row = row.make_centred_row(ui.scale_px(34));
  draw_text(ui, row.cut_top_strip(ui.scale_px(18)), document.get_name(), {is_current ? palette::text : palette::muted});
  draw_text(ui, row, describe_image_size(document), {is_current ? palette::muted : palette::faint, Font::small});
  return action;
}

}  // namespace

void ImageList::draw_panel(Ui& ui, const ImageListContext& context, Rect area) {
  const Panel panel("images", area);
  const std::span<const Document> documents = context.documents.get_documents();
  std::erase_if(thumbnails_, [](const auto& entry) { return entry.first.expired(); });

  Rect header = area.cut_top_strip(ui.scale_px(44)).make_inset(ui.scale_px(metrics::padding + 2), 0);
  draw_inline_text(ui, header, "Images", heading_style);
  header.cut_left_strip(ui.scale_px(metrics::gap));
  draw_inline_text(ui, header, format_grouped_integer(documents.size()), caption_style);
  if (documents.size() > 1) {
    const Button sheet{.label = "Sheet",
                       .icon = Icon::grid,
                       .variant = Button::Variant::filled,
                       .is_checked = context.sheet.is_shown()};
    context.commands.draw_command_button(
        ui, "sheet",
        header.cut_right_strip(measure_button_width(ui, sheet)).make_centred_row(ui.scale_px(metrics::control)), sheet);
  }

  const ScrollArea scroll("list", area);
  const size_t current = context.documents.get_current_index();
  Column column(ui, ui.scale_px(6), 0);
  if (std::exchange(last_scrolled_index_, current) != current) {
    scroll_into_view(
        Rect::make_from_corner({0, column.get_remaining_rect().top + float(current) * ui.scale_px(image_row_height)},
                               {0, ui.scale_px(image_row_height)}));
  }
  std::optional<size_t> closed_index;
  bool can_request = true;
  column.draw_visible_rows(documents.size(), image_row_height, [&](size_t i, const Rect& row) {
    const GLuint thumbnail =
        get_thumbnail_texture(documents[i], context.queries,
                              compute_sample_size(Rect::make_from_corner({}, get_thumbnail_size(ui))), can_request);
    const RowAction action = draw_image_row(ui, documents[i], i, i == current, thumbnail, row);
    if (action == RowAction::select) context.documents.select_document(i);
    if (action == RowAction::close) closed_index = i;
  });
  if (closed_index) context.documents.close_document(*closed_index);
}

GLuint ImageList::get_thumbnail_texture(const Document& document, PreviewQueries& queries, Size size,
                                        bool& can_request) {
  if (const auto cached = thumbnails_.find(document.file); cached != thumbnails_.end()) {
    return cached->second ? cached->second->get_id() : 0;
  }
  if (!can_request || document.get_info().size.get_area() > max_thumbnail_source_area) return 0;
  const QueryResult<Thumbnail> found = queries.request_thumbnail(document.file, size);
  can_request = !found.progress;
  if (found.progress) return 0;
  std::optional<Texture>& texture = thumbnails_[document.file];
  if (found) texture.emplace(*found.result);
  return texture ? texture->get_id() : 0;
}

}  // namespace limen::gui
