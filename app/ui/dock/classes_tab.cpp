#include "app/ui/dock/classes_tab.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

#include "app/ui/dock/row_selection.hpp"
#include "app/ui/image/table_overlays.hpp"
#include "app/ui/panels/column_dropdown.hpp"
#include "app/ui/toolkit/menu.hpp"

namespace limen::gui {

struct ClassesTab::Plot {
  Rect area;
  /// Horizontal, then vertical. Without the second, the objects are spread out in their order.
  std::array<const TablePreview::PlottedColumn*, 2> axes;

  size_t get_object_count() const { return axes[0]->column->values.size(); }
  size_t get_side_count() const { return axes[1] ? 4 : 2; }

  float convert_to_window(size_t axis, double position) const {
    return axis == 0 ? std::lerp(area.left, area.right, float(position))
                     : std::lerp(area.bottom, area.top, float(position));
  }
  double convert_to_position(size_t axis, ImVec2 point) const {
    return axis == 0 ? (point.x - area.left) / area.get_width() : (area.bottom - point.y) / area.get_height();
  }

  /// Empty for an object without values.
  std::optional<ImVec2> find_point(size_t object) const {
    const double x = axes[0]->column->values[object];
    const double y = axes[1] ? axes[1]->column->values[object] : 0;
    if (std::isnan(x + y)) return {};
    const double y_position =
        axes[1] ? axes[1]->histogram.convert_to_position(y) : 1 - (double(object) + 0.5) / double(get_object_count());
    return ImVec2{convert_to_window(0, axes[0]->histogram.convert_to_position(x)), convert_to_window(1, y_position)};
  }

  /// The lower and upper bound of each axis in turn.
  static std::array<Field, 4> get_side_fields(const Step& step) {
    const std::vector<ColumnFields> fields = get_column_fields(step);
    return {fields[0].low, fields[0].high, fields[1].low, fields[1].high};
  }

  /// The window coordinate of each side; an open one lies just outside the points.
  std::array<float, 4> compute_sides(const Ui& ui, const Step& step) const {
    const Rect outer = area.make_inset(-ui.scale_px(5), -ui.scale_px(5));
    std::array sides{outer.left, outer.right, outer.bottom, outer.top};
    const std::array<Field, 4> fields = get_side_fields(step);
    for (size_t side = 0; side < get_side_count(); ++side) {
      if (const std::optional<double> value = fields.at(side).value)
        sides.at(side) = convert_to_window(side / 2, axes.at(side / 2)->histogram.convert_to_position(*value));
    }
    return sides;
  }

  /// A side that is dragged past its end of the axis becomes open.
  void move_side(Step& step, size_t side, double position) const {
    const std::string_view key = get_side_fields(step).at(side).param.key;
    if (side % 2 == 0 ? position < 0 : position > 1) return set_parameter_value(step, key, std::nullopt);
    drag_field(step, key, axes.at(side / 2)->histogram.convert_to_rounded_value(std::clamp(position, 0.0, 1.0)));
  }

  void draw_axes(Ui& ui) const {
    const Rect frame = area.make_inset(-ui.scale_px(5), -ui.scale_px(5));
    fill_rect(frame, palette::canvas, ui.scale_px(3));
    for (const double value : axes[0]->histogram.choose_tick_values(int(area.get_width() / ui.scale_px(90))))
      draw_tick(ui, frame, convert_to_window(0, axes[0]->histogram.convert_to_position(value)), format_value(value));
    if (!axes[1]) return;
    for (const double value : axes[1]->histogram.choose_tick_values(int(area.get_height() / ui.scale_px(30)))) {
      const float y = convert_to_window(1, axes[1]->histogram.convert_to_position(value));
      fill_rect({frame.left, y, frame.right, y + 1}, palette::card);
      draw_text(ui, {frame.left - ui.scale_px(52), y - ui.scale_px(8), frame.left - ui.scale_px(4), y + ui.scale_px(8)},
                std::format("{:g}", value), {palette::muted, Font::small, Align::right});
    }
  }

  /// At most one point per cell of a grid and colour, which bounds the cost for any number of objects.
  void draw_points(const Ui& ui, std::span<const double> membership, std::array<ImU32, 2> colours) const {
    const float radius = ui.scale_px(get_object_count() > 2000 ? 1 : 1.5F);
    const auto column_count = size_t(area.get_width() / radius) + 2;
    std::vector<uint8_t> cells(column_count * (size_t(area.get_height() / radius) + 2));
    for (size_t object = 0; object < get_object_count(); ++object) {
      const std::optional<ImVec2> point = find_point(object);
      if (!point) continue;
      const size_t is_member = !membership.empty() && membership[object] == 1 ? 1 : 0;
      uint8_t& cell =
          cells[size_t((point->y - area.top) / radius) * column_count + size_t((point->x - area.left) / radius)];
      if (std::exchange(cell, uint8_t(is_member + 1)) == is_member + 1) continue;
      fill_rect({point->x - radius, point->y - radius, point->x + radius, point->y + radius}, colours.at(is_member));
    }
  }

  std::optional<uint32_t> find_nearest_object(ImVec2 position, float max_distance) const {
    std::optional<uint32_t> nearest;
    for (uint32_t object = 0; object < get_object_count(); ++object) {
      const std::optional<ImVec2> point = find_point(object);
      const float distance = point ? std::hypot(point->x - position.x, point->y - position.y) : INFINITY;
      if (distance >= max_distance) continue;
      max_distance = distance;
      nearest = object;
    }
    return nearest;
  }
};

bool is_class_entry(const StepEntry& entry) {
  return entry.is_enabled && get_step_family(entry.filter) == Family::table &&
         find_role_field(entry.filter, Role::column);
}

StepEntry* ClassesTab::draw_class_choice(Ui& ui, const EditorContext& editor, Rect& header) {
  std::vector<StepEntry*> classes;
  std::vector<MenuItem> items;
  for (StepEntry& entry : editor.document.get_steps().get_entries()) {
    if (!is_class_entry(entry)) continue;
    if (entry.id == editor.state.added_step_id) step_id_ = entry.id;
    classes.push_back(&entry);
    items.push_back({.label = escape_non_printable(find_role_field(entry.filter, Role::name)->text),
                     .is_selected = entry.id == step_id_});
  }
  if (classes.empty()) return nullptr;
  const auto selected =
      std::min<size_t>(std::ranges::find(items, true, &MenuItem::is_selected) - items.begin(), items.size() - 1);
  if (classes.size() == 1) return classes.front();
  const Rect box = header.cut_left_strip(std::min(ui.scale_px(120), header.get_width() / 4));
  header.cut_left_strip(ui.scale_px(metrics::gap));
  if (const auto chosen = draw_dropdown(ui, "classes.class", box, items[selected].label, items, "The class to edit"))
    step_id_ = classes[*chosen]->id;
  return classes[selected];
}

void ClassesTab::drag_limits(Ui& ui, const EditorContext& editor, const Plot& plot, Step& step) {
  add_hit_area(ui, "classes.plot", plot.area.make_inset(-ui.scale_px(10), -ui.scale_px(10)));
  const ImGuiIO& io = ImGui::GetIO();
  if (!ImGui::IsItemActive() || ImGui::IsItemActivated()) {
    const std::array<float, 4> sides = plot.compute_sides(ui, step);
    const std::array<Field, 4> fields = Plot::get_side_fields(step);
    const auto get_distance = [&](size_t side) {
      // A new box often starts at the border, where the open sides are.
      if (!fields.at(side).value) return INFINITY;
      return std::abs(sides.at(side) - (side < 2 ? io.MousePos.x : io.MousePos.y));
    };
    const size_t nearest = std::ranges::min(std::views::iota(0UZ, plot.get_side_count()), {}, get_distance);
    dragged_side_ = get_distance(nearest) <= ui.scale_px(5) ? std::optional(nearest) : std::nullopt;
  }
  if (dragged_side_ && ImGui::IsItemHovered())
    ImGui::SetMouseCursor(*dragged_side_ < 2 ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
  const ImVec2 drag = ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, ui.scale_px(3));
  const bool has_moved = drag.x != 0 || drag.y != 0;
  if (ImGui::IsItemDeactivated() && !has_moved) {
    if (const auto object = plot.find_nearest_object(io.MousePos, ui.scale_px(8)))
      select_and_reveal_object(editor, *object);
  }
  if (!ImGui::IsItemActive() || !has_moved || !ImGui::IsMousePosValid()) return;
  if (dragged_side_)
    return plot.move_side(step, *dragged_side_, plot.convert_to_position(*dragged_side_ / 2, io.MousePos));
  for (size_t axis = 0; 2 * axis < plot.get_side_count(); ++axis) {
    const auto [low, high] = std::minmax(
        {plot.convert_to_position(axis, io.MouseClickedPos[0]), plot.convert_to_position(axis, io.MousePos)});
    // The old upper bound must not stop the new lower one.
    plot.move_side(step, 2 * axis + 1, 2);
    plot.move_side(step, 2 * axis, low);
    plot.move_side(step, 2 * axis + 1, high);
  }
}

void ClassesTab::draw_tab(Ui& ui, const EditorContext& editor, Rect header, Rect body) {
  const Preview* preview = editor.get_layer_preview();
  StepEntry* entry = draw_class_choice(ui, editor, header);
  if (!preview || !entry) return;
  const TablePreview& table = preview->table;
  const float choice_width = std::min(ui.scale_px(190), header.get_width() / 2);
  for (const auto& [axis, fields] : std::views::enumerate(get_column_fields(entry->filter))) {
    Rect box = header.cut_left_strip(choice_width);
    draw_text(ui, box.cut_left_strip(ui.scale_px(16)), axis == 0 ? "X" : "Y", label_style);
    box.cut_right_strip(ui.scale_px(metrics::gap));
    edit_limit_column(ui, axis == 0 ? "classes.x" : "classes.y", box, entry->filter, fields.column, table);
  }

  const std::vector<ColumnFields> fields = get_column_fields(entry->filter);
  body.cut_left_strip(ui.scale_px(44));
  body.cut_bottom_strip(ui.scale_px(24));
  const Plot plot{body.make_inset(ui.scale_px(8), ui.scale_px(6)),
                  {table.find_plotted_column(fields[0].column.text), table.find_plotted_column(fields[1].column.text)}};
  if (plot.area.get_width() < 1 || plot.area.get_height() < 1) return;
  if (!plot.axes[0] || plot.axes[0]->histogram.range.is_empty())
    return draw_text(ui, body, "No object has a value in this column", {palette::faint, Font::body, Align::centre});

  const ImageScale scale = preview->final_result.get_scale();
  const Step converted = convert_to_column_units(entry->filter, table, scale);
  Step edited = converted;
  drag_limits(ui, editor, plot, edited);
  if (edited != converted) entry->filter = convert_to_column_units(edited, table, scale);

  const auto rule =
      std::ranges::find(table.rules, find_role_field(edited, Role::name)->text, &TablePreview::RuleResult::name);
  const bool has_members = rule != table.rules.end() && rule->members;
  const ImU32 colour = get_class_colour(editor, rule - table.rules.begin());
  plot.draw_axes(ui);
  const auto [left, right, bottom, top] = plot.compute_sides(ui, edited);
  fill_rect({left, top, right, bottom}, replace_alpha(colour, 28));
  plot.draw_points(ui, has_members ? std::span(rule->column->values) : std::span<const double>(),
                   {get_selected_layer_colour(editor.document.layers, editor.preferences, preview), colour});
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRect({left, top}, {right, bottom}, colour, 0, 0, ui.scale_px(1.5F));
  const std::optional<Selection>& selection = editor.state.selection;
  if (selection && selection->result_key == preview->final_result.cache_key) {
    if (const auto point = plot.find_point(selection->object_index))
      canvas.AddCircle(*point, ui.scale_px(6), palette::text, 0, ui.scale_px(2));
  }
  if (!has_members) return;
  const std::string count = std::format("{} of {}", format_grouped_integer(rule->totals.object_count),
                                        format_grouped_integer(plot.get_object_count()));
  const float count_width =
      std::min(measure_text(ui, count, Font::strong).x + ui.scale_px(metrics::gap), header.get_width());
  draw_text_if_it_fits(ui, header.cut_right_strip(count_width), count, {colour, Font::strong});
  draw_text_if_it_fits(ui, header, "Drag a box, or click a point", {palette::muted, Font::small, Align::centre});
}

}  // namespace limen::gui
