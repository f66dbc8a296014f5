#include "app/ui/panels/gallery_panel.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <string>
#include <utility>
#include <vector>

#include "app/ui/image/gesture.hpp"
#include "app/ui/image/scenes.hpp"
#include "gpu/recipe/step_text.hpp"

namespace limen::gui {
namespace {

constexpr float tile_caption_height = 34;
constexpr float tile_gap = 6;
/// Large enough for the longest method name and a recognizable image.
constexpr float min_tile_width = 96;
constexpr float min_tile_height = 76;
constexpr float scroll_bar_width = 12;

/// A grid of equal tiles that maximizes the image size. If tiles would be below the minimum size, the rows scroll.
class TileGrid {
 public:
  TileGrid(const Ui& ui, const Rect& area, int count) : area_(area), gap_(ui.scale_px(tile_gap)) {
    const auto count_fitting_tiles = [&](float available_length, float min_length) {
      return std::max(int((available_length + gap_) / (ui.scale_px(min_length) + gap_)), 1);
    };
    const int max_columns = count_fitting_tiles(area.get_width(), min_tile_width);
    const int max_rows = count_fitting_tiles(area.get_height(), min_tile_height);
    columns_ = max_columns;
    float best_image_height = -1;
    for (int columns = 1; columns <= max_columns; ++columns) {
      const int rows = int(divide_rounding_up(count, columns));
      const ImVec2 size = compute_tile_size(columns, rows);
      if (const float image_height = std::min(size.x / 1.5F, size.y - ui.scale_px(tile_caption_height));
          rows <= max_rows && image_height > best_image_height) {
        best_image_height = image_height;
        columns_ = columns;
      }
    }
    rows_ = int(divide_rounding_up(count, columns_));
    visible_row_count_ = std::min(rows_, max_rows);
  }

  bool is_scrollable() const { return visible_row_count_ < rows_; }
  size_t get_visible_tile_count() const { return size_t(visible_row_count_) * columns_; }

  /// Draws the scroll bar right of the area, and returns the index of the first visible tile. In a scrollable grid the
  /// wheel zooms only with Ctrl.
  size_t handle_scrolling(Ui& ui, double& first_row) const {
    ImGuiIO& io = ImGui::GetIO();
    if (is_scrollable() && ImGui::IsWindowHovered() && !io.KeyCtrl) first_row -= std::exchange(io.MouseWheel, 0.F);
    draw_scroll_bar(ui, "gallery.scroll",
                    {area_.right, area_.top, area_.right + ui.scale_px(scroll_bar_width), area_.bottom}, first_row,
                    visible_row_count_, rows_);
    return size_t(std::lround(first_row)) * columns_;
  }

  /// `visible_index` is relative to the first visible tile.
  Rect get_tile_rect(size_t visible_index) const {
    const auto [row, column] = std::div(int(visible_index), columns_);
    const ImVec2 size = compute_tile_size(columns_, visible_row_count_);
    return Rect::make_from_corner(
        {area_.left + float(column) * (size.x + gap_), area_.top + float(row) * (size.y + gap_)}, size);
  }

 private:
  ImVec2 compute_tile_size(int columns, int rows) const {
    return {std::floor((area_.get_width() + gap_) / float(columns) - gap_),
            std::floor((area_.get_height() + gap_) / float(rows) - gap_)};
  }

  Rect area_;
  float gap_;
  int columns_ = 1;
  int rows_ = 1;
  int visible_row_count_ = 1;
};

void draw_caption(Ui& ui, Rect box, const MethodResult& method, bool is_current, bool is_up_to_date) {
  ImGui::GetWindowDrawList()->AddRectFilled(box.get_min_corner(), box.get_max_corner(),
                                            is_current ? palette::control : palette::card,
                                            ui.scale_px(metrics::rounding), ImDrawFlags_RoundCornersBottom);
  box = box.make_inset(ui.scale_px(box.get_width() > ui.scale_px(110) ? 8 : 4), ui.scale_px(2));
  draw_text(ui, box.cut_top_strip(box.get_height() / 2), method.title,
            {is_current ? palette::accent : palette::text, Font::small});
  const TextStyle style{is_up_to_date ? palette::muted : palette::faint, Font::small};
  if (!method.statistics) return draw_text(ui, box, method.error.empty() ? "…" : "No result", style);
  const std::string count = format_grouped_integer(method.statistics->object_count);
  const std::string count_with_noun = format_count_with_noun(method.statistics->object_count, "object");
  const std::string fraction_text = std::format("{:.1f}%", 100 * method.statistics->area_fraction);
  const float fraction_width = measure_text(ui, fraction_text, Font::small).x + ui.scale_px(8);
  const bool fits_noun = box.get_width() >= measure_text(ui, "0,000 objects 00.0%", Font::small).x &&
                         box.get_width() >= measure_text(ui, count_with_noun, Font::small).x + fraction_width;
  draw_inline_text(ui, box, fits_noun ? count_with_noun : count, style);
  if (box.get_width() >= fraction_width) draw_text(ui, box, fraction_text, {style.colour, Font::small, Align::right});
}

std::string format_method_tooltip(const MethodResult& method) {
  if (!method.error.empty()) return std::format("{}\n{}", method.title, method.error);
  const std::string numbers = method.statistics ? std::format("Objects: {}. Foreground: {:.2f}%.\n",
                                                              format_grouped_integer(method.statistics->object_count),
                                                              100 * method.statistics->area_fraction)
                                                : "";
  return std::format("{}\n{}{}.\n\n{}", method.title, numbers, get_step_info(method.threshold).summary,
                     format_step(method.threshold));
}

void draw_gallery_header(Ui& ui, const EditorContext& editor, Rect row, const QueryResult<Gallery>& gallery_query,
                         bool is_scrollable) {
  if (draw_button(ui, "gallery.close", row.cut_right_strip(ui.scale_px(64)),
                  {.label = "Done", .variant = Button::Variant::primary})) {
    editor.state.shows_gallery = false;
  }
  row.cut_right_strip(ui.scale_px(metrics::padding));
  if (gallery_query.progress) draw_progress_bar(ui, row.cut_right_strip(ui.scale_px(80)), *gallery_query.progress);
  row.cut_right_strip(ui.scale_px(metrics::gap));
  draw_inline_text(ui, row, "Methods", heading_style);
  row.cut_left_strip(ui.scale_px(metrics::padding));
  const bool is_wide = row.get_width() > ui.scale_px(440);
  draw_text(ui, row,
            !gallery_query.error.empty() ? gallery_query.error
            : is_scrollable              ? "Click to adopt. Scroll for more; Ctrl and scroll to look closer."
            : is_wide ? "Each runs with your other steps. Click to adopt; scroll and drag to look closer."
                      : "Click one to adopt it.",
            gallery_query.error.empty() ? caption_style : TextStyle{palette::error, Font::small});
}

}  // namespace

void draw_gallery(Ui& ui, const EditorContext& editor, ImageRenderer& renderer, const Rect& area) {
  const Panel panel("gallery", area, palette::none);
  Document& document = editor.document;
  const Preview& preview = *editor.get_preview();
  const QueryResult<Gallery> gallery_query = editor.queries.request_gallery();
  Rect remaining = area.make_inset(ui.scale_px(metrics::padding), 0);
  const Rect header = remaining.cut_top_strip(ui.scale_px(44)).make_centred_row(ui.scale_px(metrics::control));
  remaining.cut_bottom_strip(ui.scale_px(metrics::padding));

  Gallery methods = gallery_query
                        ? *gallery_query.result
                        : list_gallery_methods(get_stated_foreground(preview.get_steps()).value_or(Foreground::bright));
  const Step* current_threshold = find_threshold_step(preview.get_steps());
  const bool has_current_result = current_threshold && preview.outcome == Preview::Outcome::completed;
  if (current_threshold) methods.insert(methods.begin(), {*current_threshold, "Your settings", {}, {}, preview.error});
  if (has_current_result) {
    methods[0].statistics = compute_mask_statistics(preview.final_result);
    methods[0].mask = preview.final_result.mask.get_bits();
  }

  const TileGrid grid(ui, remaining, int(methods.size()));
  draw_gallery_header(ui, editor, header, gallery_query, grid.is_scrollable());
  const size_t first = grid.handle_scrolling(ui, editor.state.gallery_first_row);
  const ImVec2 image_size{grid.get_tile_rect(0).get_width(),
                          std::max(grid.get_tile_rect(0).get_height() - ui.scale_px(tile_caption_height), 1.F)};
  const Size samples = compute_sample_size(Rect::make_from_corner({0, 0}, image_size));
  Camera& camera = document.camera;
  // The tiles follow the main viewport, which keeps its size unless this image has not been displayed yet.
  const Size view = camera.get_viewport().samples;
  camera.set_sizes(preview.final_result.gray.get_size(), view.get_area() > 1 ? view : compute_sample_size(area));

  std::vector<Pane> panes;
  for (size_t i = first; i < std::min(methods.size(), first + grid.get_visible_tile_count()); ++i) {
    const MethodResult& method = methods[i];
    const Rect tile = grid.get_tile_rect(i - first);
    const Viewport tile_viewport = camera.get_thumbnail_viewport(samples);
    const ImVec2 pointer = ImGui::GetIO().MousePos;
    const double per_coordinate = get_screen_density() / tile_viewport.zoom;
    const Point anchor = camera.convert_to_screen({tile_viewport.left + (pointer.x - tile.left) * per_coordinate,
                                                   tile_viewport.top + (pointer.y - tile.top) * per_coordinate});
    const Gesture gesture =
        handle_navigation(ui, "method." + method.title, tile, camera, anchor, per_coordinate * camera.get_zoom());
    if (gesture.is_hovered) add_tooltip(ui, format_method_tooltip(method));
    if (gesture.held && gesture.has_moved) pan_with_pointer(camera, per_coordinate * camera.get_zoom());
    if (gesture.released && !gesture.has_moved) document.get_steps().set_step(method.threshold);

    const bool is_current = current_threshold && *current_threshold == method.threshold;
    const Rect image_rect = Rect::make_from_corner(tile.get_min_corner(), image_size);
    panes.push_back(make_pane(image_rect, method.mask));
    draw_caption(ui, {tile.left, image_rect.bottom, tile.right, tile.bottom}, method, is_current,
                 gallery_query.is_current || i == 0);
    if (is_current || gesture.is_hovered) {
      ImGui::GetWindowDrawList()->AddRect(tile.get_min_corner(), tile.get_max_corner(),
                                          is_current ? palette::accent : palette::text, ui.scale_px(metrics::rounding),
                                          ImDrawFlags_RoundCornersBottom, ui.scale_px(2));
    }
  }

  Scene scene = make_base_scene(ui, editor, preview.original, camera.get_thumbnail_viewport(samples));
  const View shown = editor.state.view;
  scene.shading = shown == View::outline ? Shading::outline : shown == View::mask ? Shading::mask : Shading::overlay;
  scene.panes = std::move(panes);
  renderer.set_scene(std::move(scene));
}

}  // namespace limen::gui
