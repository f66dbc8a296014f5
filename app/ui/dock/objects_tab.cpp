#include "app/ui/dock/objects_tab.hpp"

#include "app/base/text.hpp"
#include "app/model/editing/class_limits.hpp"
#include "app/ui/dock/row_selection.hpp"
#include "app/ui/step_actions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <numeric>
#include <optional>
#include <string_view>
#include <utility>

namespace limen::gui {
namespace {

constexpr float table_row_height = 22;
constexpr float footer_row_height = 19;
constexpr float number_width = 76;

constexpr auto statistic_rows = std::to_array<std::pair<std::string_view, double ColumnStatistics::*>>({
    {"Mean", &ColumnStatistics::mean},
    {"SD", &ColumnStatistics::deviation},
    {"Min", &ColumnStatistics::minimum},
    {"Max", &ColumnStatistics::maximum},
    {"Total", &ColumnStatistics::total},
});

/// One decimal count per column keeps the digits aligned. It is chosen from the first 64 `values`.
int choose_decimal_count(std::span<const double> values) {
  double max_magnitude = 0;
  bool are_all_integers = true;
  for (const double value : values.first(std::min<size_t>(values.size(), 64))) {
    if (!std::isfinite(value)) continue;
    max_magnitude = std::max(max_magnitude, std::abs(value));
    are_all_integers &= value == std::floor(value);
  }
  return are_all_integers ? 0 : std::max(3 - int(std::floor(std::log10(max_magnitude))), 1);
}

std::string format_cell(double value, int decimals) {
  if (std::isnan(value)) return "";
  const bool rounds_to_zero = value != 0 && std::abs(value) < std::pow(10, -decimals);
  const bool is_extreme =
      rounds_to_zero || decimals > 7 || std::abs(value) >= 1e10 || (decimals == 0 && value != std::floor(value));
  return is_extreme ? std::format("{:.4g}", value) : std::format("{:.{}f}", value, decimals);
}

/// Orders the most commonly used measures first and positions last.
std::vector<size_t> compute_display_order(const Measurements& measurements) {
  using enum Measure;
  constexpr std::array common_measures{area, mean, equivalent_diameter, circularity};
  constexpr std::array position_measures{centroid_x, centroid_y, box_x, box_y, box_width, box_height};
  const auto get_rank = [&](size_t index) {
    if (index >= measurements.measures.size()) {
      // Of the columns about other layers, the children's totals and means are too many to put first.
      return measurements.columns[index].role == ColumnRole::child_summary ? 4 : 0;
    }
    const Measure measure = measurements.measures[index].measure;
    return std::ranges::contains(common_measures, measure)     ? 1
           : std::ranges::contains(position_measures, measure) ? 3
                                                               : 2;
  };
  std::vector<size_t> order(measurements.columns.size());
  std::ranges::iota(order, 0);
  std::ranges::sort(order, {}, [&](size_t index) { return std::pair(get_rank(index), index); });
  return order;
}

void draw_add_limit_button(Ui& ui, const EditorContext& editor, Rect& header, const ObjectTable& table, size_t column) {
  const std::span<const MeasureRequest> measures = table.measurements->measures;
  const size_t index = column == 0 || column > measures.size() ? table.find_column(Measure::area) : column - 1;
  const std::string label = "Limit " + convert_to_lower_case(format_key_label(table.get_columns()[index].name));
  Button button_spec{
      .label = label,
      .icon = Icon::add,
      .help = "Add a step that keeps objects by the sorted column, with its histogram to drag the limits on",
      .variant = Button::Variant::filled};
  header.cut_right_strip(ui.scale_px(metrics::gap));
  if (measure_button_width(ui, button_spec) > header.get_width()) button_spec.label = "Limit";
  if (measure_button_width(ui, button_spec) > header.get_width()) button_spec.icon = Icon::none;
  if (!draw_button(ui, "table.limit", header.cut_right_strip(measure_button_width(ui, button_spec)), button_spec))
    return;
  editor.state.added_step_id = editor.document.get_steps().add_step(make_limit_step(measures[index]));
}

void draw_add_class_button(Ui& ui, const EditorContext& editor, Rect& header, const ObjectTable& table, size_t column) {
  const Button button_spec{.label = "Class",
                           .icon = Icon::add,
                           .help = "Count the objects within limits on the sorted column, and keep the others too",
                           .variant = Button::Variant::filled};
  header.cut_right_strip(ui.scale_px(metrics::gap));
  const float width = measure_button_width(ui, button_spec);
  if (width > header.get_width() || !draw_button(ui, "table.class", header.cut_right_strip(width), button_spec)) return;
  const bool is_sorted = column > 0 && table.get_columns()[column - 1].labels.empty();
  add_chosen_step(editor,
                  make_class_step(table.get_columns()[is_sorted ? column - 1 : table.find_column(Measure::area)].name));
}

}  // namespace

void ObjectsTab::draw_tab(Ui& ui, const EditorContext& editor, Rect header, Rect body) {
  const Button save{.label = header.get_width() < ui.scale_px(200) ? "CSV…" : "Export CSV…",
                    .variant = Button::Variant::filled};
  editor.commands.draw_command_button(ui, "save-table", header.cut_right_strip(measure_button_width(ui, save)), save);
  const QueryResult<ObjectTable> table_query = editor.queries.request_table(order_);
  if (!table_query || table_query->get_row_count() == 0) {
    const std::string_view empty_message = table_query.progress        ? "Measuring…"
                                           : table_query.error.empty() ? "No objects"
                                                                       : table_query.error;
    return draw_text(ui, body, empty_message, {palette::faint, Font::body, Align::centre});
  }
  const ObjectTable& table = *table_query.result;
  apply_row_commands(editor, table);
  if (order_.column > table.get_columns().size()) order_ = {};
  draw_add_limit_button(ui, editor, header, table, order_.column);
  draw_add_class_button(ui, editor, header, table, order_.column);
  draw_text_if_it_fits(ui, header, table_query.is_current ? "Click a row or an object to find the other" : "Updating…",
                       {palette::muted, Font::small, Align::centre});

  body.right += ui.scale_px(10);
  const Rect horizontal_track = body.cut_bottom_strip(ui.scale_px(12));
  const Rect titles = body.cut_top_strip(ui.scale_px(table_row_height + 2));
  // The statistics take up to a third of the height.
  const float footer_row_count =
      std::clamp(std::floor(body.get_height() / 3 / ui.scale_px(footer_row_height)), 1.F, float(statistic_rows.size()));
  const Rect footer = body.cut_bottom_strip(footer_row_count * ui.scale_px(footer_row_height));
  const Rect vertical_track = body.cut_right_strip(ui.scale_px(12));
  const double rows_in_view = body.get_height() / ui.scale_px(table_row_height);
  if (ImGui::IsWindowHovered()) {
    const ImGuiIO& io = ImGui::GetIO();
    first_row_ -= io.KeyShift ? 0 : 2 * io.MouseWheel;
    scroll_x_ -= ui.scale_px(60) * (io.MouseWheelH + (io.KeyShift ? io.MouseWheel : 0));
  }
  std::optional<Selection>& selection = editor.state.selection;
  if (selection && table_query.is_current && table.result_key == selection->result_key &&
      std::exchange(selection->needs_scroll, false)) {
    first_row_ = double(table.get_row_index(selection->object_index)) - std::floor(rows_in_view / 2 - 0.5);
  }
  draw_scroll_bar(ui, "table.down", vertical_track, first_row_, rows_in_view, double(table.get_row_count()));

  const std::vector<ColumnLayout> column_layouts =
      compute_column_layout(ui, table, editor.document.get_info(), body,
                            {body.left, horizontal_track.top, body.right, horizontal_track.bottom});
  draw_column_headers(ui, column_layouts, {body.left, titles.top, body.right, titles.bottom});
  draw_rows(ui, editor, table, column_layouts, body);
  draw_statistics(ui, table, column_layouts, {body.left, footer.top, body.right, footer.bottom});
}

std::vector<ObjectsTab::ColumnLayout> ObjectsTab::compute_column_layout(Ui& ui, const ObjectTable& table,
                                                                        const ImageInfo& info, const Rect& rows,
                                                                        const Rect& track) {
  std::vector<ColumnLayout> column_layouts{{0, "Object", rows.left, rows.left + ui.scale_px(number_width)}};
  for (const size_t index : compute_display_order(*table.measurements)) {
    const limen::MeasurementColumn& column = table.get_columns()[index];
    const std::string title = format_column_heading(*table.measurements, index, info.channel_names);
    const float width = std::max(measure_text(ui, title, Font::small).x + ui.scale_px(30), ui.scale_px(84));
    column_layouts.push_back({index + 1, title, column_layouts.back().right, column_layouts.back().right + width,
                              choose_decimal_count(column.values)});
  }
  draw_scroll_bar(ui, "table.across", track, scroll_x_, rows.get_width(), column_layouts.back().right - rows.left);
  for (ColumnLayout& column_layout : std::span(column_layouts).subspan(1)) {
    column_layout.left -= float(std::round(scroll_x_));
    column_layout.right -= float(std::round(scroll_x_));
  }
  return column_layouts;
}

void ObjectsTab::draw_column_headers(Ui& ui, std::span<const ColumnLayout> column_layouts, const Rect& row) {
  fill_rect(row, palette::card, ui.scale_px(4));
  for (size_t i = 0; i < column_layouts.size(); ++i) {
    const Rect visible_rect{std::max(column_layouts[i].left, i == 0 ? row.left : column_layouts[0].right), row.top,
                            std::min(column_layouts[i].right, row.right), row.bottom};
    if (visible_rect.get_width() < 1) continue;
    const ClipScope clip(visible_rect);
    if (draw_list_row(ui, std::format("table.column.{}", column_layouts[i].column), visible_rect, false)) {
      order_ = {column_layouts[i].column, order_.column == column_layouts[i].column && !order_.is_descending};
      first_row_ = 0;
    }
    add_tooltip(ui, "Click to sort, and again to reverse");
    Rect cell{column_layouts[i].left, row.top, column_layouts[i].right - ui.scale_px(metrics::gap), row.bottom};
    const bool is_sort_column = order_.column == column_layouts[i].column;
    draw_text(ui, cell, column_layouts[i].title,
              {is_sort_column ? palette::accent : palette::text, Font::small, Align::right});
    cell.cut_right_strip(measure_text(ui, column_layouts[i].title, Font::small).x);
    if (is_sort_column)
      draw_icon(ui, cell.cut_right_strip(ui.scale_px(20)), order_.is_descending ? Icon::down : Icon::up,
                palette::accent);
  }
}

void ObjectsTab::draw_rows(Ui& ui, const EditorContext& editor, const ObjectTable& table,
                           std::span<const ColumnLayout> column_layouts, const Rect& rows) {
  const ClipScope clip(rows);
  const bool has_selection = editor.state.selection && table.result_key == editor.state.selection->result_key;
  const float height = ui.scale_px(table_row_height);
  const auto first = size_t(first_row_);
  for (size_t row = first; row < table.get_row_count(); ++row) {
    const auto top = rows.top + float(std::round((double(row) - first_row_) * height));
    if (top >= rows.bottom) break;
    const uint32_t object = table.get_object_index(row);
    const Rect box{rows.left, top, rows.right, top + height};
    const Rect visible_rect{box.left, std::max(top, rows.top), box.right, std::min(box.bottom, rows.bottom)};
    if (draw_list_row(ui, std::format("table.object.{}", object + 1), visible_rect,
                      has_selection && editor.state.selection->contains_object(object))) {
      select_row(editor, table, object);
    }
    const auto get_cell_rect = [&](const ColumnLayout& column_layout) {
      return Rect{column_layout.left, box.top, column_layout.right - ui.scale_px(metrics::gap), box.bottom};
    };
    draw_text(ui, get_cell_rect(column_layouts[0]), std::to_string(object + 1),
              {palette::muted, Font::small, Align::right});
    const ClipScope value_clip({column_layouts[0].right, box.top, box.right, box.bottom});
    for (size_t i = 1; i < column_layouts.size() && column_layouts[i].left < rows.right; ++i) {
      const MeasurementColumn& column = table.get_columns()[column_layouts[i].column - 1];
      const double value = column.values[object];
      draw_text(ui, get_cell_rect(column_layouts[i]),
                column.labels.empty() ? format_cell(value, column_layouts[i].decimals)
                                      : escape_non_printable(column.labels[size_t(value)]),
                {palette::text, Font::small, Align::right});
    }
  }
}

void ObjectsTab::draw_statistics(Ui& ui, const ObjectTable& table, std::span<const ColumnLayout> column_layouts,
                                 Rect footer) {
  if (std::exchange(summarized_measurements_, table.measurements).lock() != table.measurements) statistics_.clear();
  fill_rect(footer, palette::card, ui.scale_px(4));
  const float height = ui.scale_px(footer_row_height);
  const auto shown_rows = std::span(statistic_rows).first(size_t(std::lround(footer.get_height() / height)));
  for (const ColumnLayout& layout : column_layouts) {
    const bool is_label = layout.column == 0;
    const Rect visible_rect{is_label ? layout.left : std::max(layout.left, column_layouts[0].right), footer.top,
                            std::min(layout.right, footer.right), footer.bottom};
    if (visible_rect.get_width() < 1) continue;
    const ClipScope clip(visible_rect);
    Rect cells{layout.left, footer.top, layout.right - ui.scale_px(metrics::gap), footer.bottom};
    if (is_label) {
      for (const auto& [name, member] : shown_rows)
        draw_text(ui, cells.cut_top_strip(height), name, {palette::accent, Font::small, Align::right});
      continue;
    }
    const limen::MeasurementColumn& column = table.get_columns()[layout.column - 1];
    if (column.role == ColumnRole::identifier) continue;
    if (!statistics_.contains(layout.column))
      statistics_.emplace(layout.column, compute_column_statistics(column.values));
    std::string help = std::format("{} of {}", layout.title, format_count_with_noun(table.get_row_count(), "object"));
    for (size_t i = 0; i < statistic_rows.size(); ++i) {
      const double value = statistics_.at(layout.column).*statistic_rows[i].second;
      const std::string text =
          format_cell(value, value == std::floor(value) ? layout.decimals : std::max(layout.decimals, 1));
      help += std::format("\n{}: {}", statistic_rows[i].first, text);
      if (i >= shown_rows.size()) continue;
      const Rect cell = cells.cut_top_strip(height);
      ui.widget_rects[std::format("table.{}.{}.{}", statistic_rows[i].first, layout.title, text)] = cell;
      draw_text(ui, cell, text, {palette::text, Font::small, Align::right});
    }
    add_tooltip(ui, visible_rect, help);
  }
}

}  // namespace limen::gui
