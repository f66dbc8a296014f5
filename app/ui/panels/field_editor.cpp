#include "app/ui/panels/field_editor.hpp"

#include <algorithm>
#include <cctype>
#include <format>

#include "app/base/file_error.hpp"
#include "app/model/document/step_list.hpp"
#include "app/model/editing/correction_edits.hpp"
#include "app/model/editing/limit_units.hpp"
#include "app/model/editing/region_shape.hpp"
#include "app/ui/panels/column_dropdown.hpp"
#include "app/ui/panels/limits_plot.hpp"
#include "app/ui/toolkit/menu.hpp"
#include "gpu/core/error.hpp"
#include "gpu/core/name_matching.hpp"
#include "gpu/core/rounding.hpp"
#include "gpu/recipe/step_text.hpp"

namespace limen::gui {
namespace {

constexpr float row_height = 32;
constexpr float box_height = 26;

/// Whether a histogram of the objects replaces the sliders.
bool has_plot(const SliderContext& slider_context) {
  return slider_context.measure_histogram && slider_context.measure_histogram->range.get_width() > 0;
}

/// The knob position for an unset parameter: its end of the track for an open bound, the middle for an automatic value.
double get_unset_knob_position(const Param& param) {
  if (param.unset_keyword == automatic_keyword) return 0.5;
  return param.role == Role::upper_bound ? 1 : 0;
}

/// Keeps three digits, and all before the decimal point.
double round_to_significant_digits(double value) {
  return value == 0 ? 0 : round_to_multiple(value, std::min(round_down_to_power_of_ten(std::abs(value)) / 100, 1.0));
}

/// The controls of one parameter.
struct FieldEditor {
  Ui& ui;
  Column& column;
  Step& edited_step;
  const Field& field;
  const Field& default_field;
  NoticeList& notices;
  std::string unit;
  /// What `field` came to, if it is automatic.
  std::optional<double> resolved_value;
  std::string id = std::format("{}.{}", get_step_info(edited_step).id, field.param.key);

  /// Draws the label, and returns a rectangle of `width` at the right of its row.
  Rect draw_label(float width) {
    Rect row = allocate_field_row(ui, column);
    const Rect box = row.cut_right_strip(width);
    row.cut_right_strip(ui.scale_px(4));
    const bool is_number = field.type == Field::Type::integer || field.type == Field::Type::real;
    if (is_number && field.format_value() != default_field.format_value()) {
      const std::string help = std::format("Reset to {}", default_field.format_value());
      if (draw_button(ui, id + ".reset", row.cut_right_strip(row.get_height()), {.icon = Icon::reset, .help = help})) {
        set_parameter_text(edited_step, field.param.key, default_field.format_value());
      }
    }
    if (is_number && resolved_value) {
      const std::string text = gui::format_value(round_to_significant_digits(*resolved_value));
      const Rect text_box = row.cut_right_strip(measure_text(ui, text).x + ui.scale_px(4));
      ui.widget_rects[std::format("{}.resolved.{}", id, text)] = text_box;
      add_tooltip(ui, text_box, "What auto comes to on this image");
      draw_text(ui, text_box, text, {palette::accent});
    }
    add_tooltip(ui, row, field.param.help);
    std::string label = format_key_label(field.param.key);
    // The digit in the keys of a second column would only repeat what the layout shows.
    if (field.param.scale == Scale::column && std::isdigit(label.back())) label.pop_back();
    if (field.param.role == Role::column && std::isdigit(label.back())) label = "And column";
    draw_text(ui, row, unit.empty() ? label : std::format("{} ({})", label, escape_non_printable(unit)), label_style);
    return box;
  }

  void draw_text_entry(const Rect& box) {
    const std::optional<std::string> typed = draw_value_box(ui, id + ".value", box, field.format_value());
    if (ImGui::IsItemHovered())
      add_tooltip(ui, std::format("{}.\nAllowed: {}", field.param.help, field.format_allowed_values()));
    if (!typed) return;
    set_field_text(edited_step, field.param.key,
                   typed->empty() && field.is_optional ? field.param.unset_keyword : *typed);
    notices.clear_input_error();
  }

  void edit_number(const SliderContext& slider_context) {
    const SliderScale scale(field, slider_context);
    const std::optional<double> value = field.value ? field.value : resolved_value;
    const auto apply_steps = [&] {
      if (const int step_count = take_step_count(ui); step_count != 0) {
        const double start = value.value_or(scale.convert_to_value(get_unset_knob_position(field.param)));
        drag_field(edited_step, field.param.key, scale.add_steps(start, step_count));
      }
    };
    draw_text_entry(draw_label(ui.scale_px(84)));
    apply_steps();
    // No slider: a region is dragged on the image, limits on their histogram, and an offset as the level.
    if (get_step_family(edited_step) == Family::region || has_plot(slider_context) ||
        field.param.role == Role::level_offset ||
        (field.param.scale == Scale::channel && slider_context.channel_count == 1))
      return;
    const double knob = value ? scale.convert_to_position(*value) : get_unset_knob_position(field.param);
    const auto dragged = draw_slider(ui, id + ".slider", column.allocate_row(22),
                                     field.value ? Slider{knob, scale.get_fill_origin()} : Slider{{}, knob});
    apply_steps();
    if (ImGui::IsItemHovered()) {
      add_tooltip(ui,
                  std::format("{}.\nHold Shift to drag finely. After a click, the arrow keys and the wheel step it.",
                              field.param.help));
    }
    if (dragged) drag_field(edited_step, field.param.key, scale.convert_to_value(*dragged));
  }

  void edit_choice() {
    std::vector<std::string_view> names(field.param.choices.begin(), field.param.choices.end());
    if (field.is_optional) names.push_back(field.param.unset_keyword);
    const size_t selected = field.value ? size_t(*field.value) : names.size() - 1;
    // Widen the control for a long name, up to the space that the label leaves.
    const float available_width = column.get_remaining_rect().get_width() -
                                  measure_text(ui, format_key_label(field.param.key)).x - ui.scale_px(metrics::gap);
    const Rect box = draw_label(
        std::min(std::max(ui.scale_px(160), measure_text(ui, names[selected]).x + ui.scale_px(32)), available_width));
    const auto fits_segment = [&](std::string_view name) {
      return measure_text(ui, name).x < box.get_width() / float(names.size()) - ui.scale_px(10);
    };
    std::optional<size_t> chosen;
    if (std::ranges::all_of(names, fits_segment)) {
      std::vector<Segment> segments;
      segments.reserve(names.size());
      for (size_t i = 0; i < names.size(); ++i)
        segments.push_back({names[i], std::string(field.param.help), resolved_value == double(i)});
      chosen = draw_segmented_control(ui, id, box, segments, selected);
    } else {
      chosen = draw_dropdown(ui, id, box, names, selected, field.param.help);
    }
    if (resolved_value) ui.widget_rects[std::format("{}.resolved.{}", id, names[size_t(*resolved_value)])] = box;
    if (chosen) set_field_text(edited_step, field.param.key, names[*chosen]);
  }

  void draw_layer_dropdown(const LayerList& layers) {
    const std::vector<std::string> input_names = layers.get_input_names();
    std::vector<std::string_view> names(std::from_range, input_names);
    // A reference that has become invalid stays in the list, and the card shows its error.
    if (!find_name(names, field.text)) names.emplace_back(field.text);
    const auto chosen =
        draw_dropdown(ui, id, draw_label(ui.scale_px(160)), names, *find_name(names, field.text), field.param.help);
    if (chosen) set_field_text(edited_step, field.param.key, names[*chosen]);
  }

  void edit_formula(const TablePreview& table) {
    const auto name = draw_column_dropdown(ui, id + ".insert", draw_label(ui.scale_px(160)), "Insert a column", table,
                                           false, "Appends a column; a second one divides the first");
    if (name) {
      set_field_text(edited_step, field.param.key,
                     append_formula_operand(field.text == default_field.text ? "" : field.text, *name));
    }
    draw_text_entry(allocate_field_row(ui, column));
  }

  void edit_text(const FieldContext& context) {
    // Such a list is too long to edit as text, and formatting it in every frame is slow.
    if (const size_t vertex_count = field.points.get_vertex_count(); vertex_count > 32) {
      return draw_text(ui, draw_label(ui.scale_px(160)), format_count_with_noun(vertex_count, "corner"),
                       {palette::muted, Font::body, Align::right});
    }
    static const TablePreview no_table;
    const TablePreview& table = context.table ? *context.table : no_table;
    switch (field.param.role) {
      case Role::layer: return draw_layer_dropdown(context.layers);
      case Role::name: return draw_text_entry(draw_label(ui.scale_px(160)));
      case Role::column: return edit_limit_column(ui, id, draw_label(ui.scale_px(160)), edited_step, field, table);
      case Role::formula: return edit_formula(table);
      case Role::corrections: return column.draw_paragraph(describe_corrections(field.text), label_style);
      default: draw_label(0); return draw_text_entry(allocate_field_row(ui, column));
    }
  }

  /// A bound on the column of `column_field`. The histogram follows the upper one.
  void edit_column_bound(const Field& column_field, const Field& previous_field, const FieldContext& context) {
    if (column_field.text.empty()) return;
    const TablePreview::PlottedColumn* plotted =
        context.table ? context.table->find_plotted_column(column_field.text) : nullptr;
    draw_text_entry(draw_label(ui.scale_px(110)));
    if (field.param.role != Role::upper_bound || !plotted || !(plotted->histogram.range.get_width() > 0)) return;
    edit_limits(ui, column, edited_step, {previous_field.param.key, field.param.key}, plotted->histogram,
                std::format("{}.{}.limits", get_step_info(edited_step).id, column_field.param.key),
                context.class_colour);
  }
};

}  // namespace

Rect allocate_field_row(const Ui& ui, Column& column) {
  return column.allocate_row(row_height).make_centred_row(ui.scale_px(box_height));
}

void edit_fields(Ui& ui, Column& column, Step& step, const FieldContext& context) {
  const SliderContext& slider_context = context.slider;
  LimitEditor limit_editor(step, context.scale);
  Step& edited_step = limit_editor.get_step();
  const auto convert_column_limits = [&](Step& converted) {
    if (context.table) converted = convert_to_column_units(converted, *context.table, context.scale);
  };
  convert_column_limits(edited_step);
  const Step shown_step = edited_step;
  const std::vector<Field> fields = get_step_fields(edited_step);
  const std::vector<Field> defaults = get_step_fields(make_step(get_step_info(edited_step).id));
  const std::optional<MeasureLimits> limits = get_measure_limits(edited_step);
  for (size_t i = 0; i < fields.size(); ++i) {
    if (std::ranges::contains(context.hidden_keys, fields[i].param.key)) continue;
    // Hide parameters that would have no effect.
    if (limits && fields[i].param.scale == Scale::channel && !is_intensity(limits->measure)) continue;
    if (fields[i].param.role == Role::scope && !slider_context.is_stack) continue;
    if (fields[i].param.role == Role::exclusion && !slider_context.has_exclusion &&
        fields[i].value == defaults[i].value)
      continue;
    if (fields[i].param.role == Role::name && get_step_family(step) == Family::region && is_exclusion_region(step))
      continue;
    const bool is_limit =
        limits && (fields[i].param.role == Role::lower_bound || fields[i].param.role == Role::upper_bound);
    const auto resolved = std::ranges::find(context.resolved_values, fields[i].param.key, &ResolvedValue::key);
    const bool is_resolved = !fields[i].value && resolved != context.resolved_values.end();
    FieldEditor editor{ui,
                       column,
                       edited_step,
                       fields[i],
                       defaults[i],
                       context.notices,
                       is_limit ? limit_editor.get_unit_label() : "",
                       is_resolved ? std::optional(resolved->value) : std::nullopt};
    try {
      if (fields[i].param.scale == Scale::column) {
        editor.edit_column_bound(fields[i - (fields[i].param.role == Role::upper_bound ? 2 : 1)], fields[i - 1],
                                 context);
      } else if (fields[i].type == Field::Type::integer || fields[i].type == Field::Type::real) {
        editor.edit_number(slider_context);
      } else if (fields[i].type == Field::Type::choice) {
        editor.edit_choice();
      } else {
        editor.edit_text(context);
      }
    } catch (const RecipeError& error) {
      context.notices.set_input_error(error.what());
    }
  }
  if (limits && has_plot(slider_context)) {
    edit_limits(ui, column, edited_step, *limits, *slider_context.measure_histogram,
                std::format("{}.limits", get_step_info(step).id));
  }
  if (edited_step == shown_step) return;
  convert_column_limits(edited_step);
  limit_editor.commit_changes(step);
}

}  // namespace limen::gui
