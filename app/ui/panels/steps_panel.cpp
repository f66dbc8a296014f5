#include "app/ui/panels/steps_panel.hpp"

#include <format>
#include <ranges>

#include "app/model/editing/geometry_edits.hpp"
#include "app/model/editing/step_transfer.hpp"
#include "app/model/editing/threshold_level.hpp"
#include "app/ui/image/layer_colours.hpp"
#include "app/ui/image/table_overlays.hpp"
#include "app/ui/panels/colour_fields.hpp"
#include "app/ui/panels/field_editor.hpp"
#include "app/ui/panels/layers_panel.hpp"
#include "app/ui/panels/region_group_card.hpp"
#include "app/ui/panels/step_numbers.hpp"
#include "app/ui/step_actions.hpp"
#include "app/ui/toolkit/widgets.hpp"
#include "gpu/recipe/step_order.hpp"

namespace limen::gui {
namespace {

/// A change to the step list, deferred until the list has been drawn.
using DeferredEdit = std::function<void()>;

/// Returns whether the card is expanded.
bool draw_title(Ui& ui, Rect row, Document& document, size_t index, std::optional<double> milliseconds,
                DeferredEdit& edit) {
  StepList& list = document.get_steps();
  StepEntry& step = list.get_entries()[index];
  const StepInfo& info = get_step_info(step.filter);
  row = row.make_inset(-ui.scale_px(6), 0);
  // Dear ImGui's storage is keyed by layer and step, and so is the same for all images with these steps.
  bool& is_collapsed = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID(std::string(info.id).c_str()));
  const bool has_fields = step.is_enabled && !get_step_fields(step.filter).empty();
  const Rect toggle_box = row.cut_left_strip(ui.scale_px(22)).make_centred_row(ui.scale_px(24));
  const Button toggle{.icon = is_collapsed ? Icon::collapsed : Icon::expand,
                      .help = is_collapsed ? "Show this step's parameters" : "Hide this step's parameters"};
  if (has_fields) is_collapsed ^= draw_button(ui, std::format("{}.collapse", info.id), toggle_box, toggle);
  const bool is_expanded = !is_collapsed;
  const auto draw_tool_button = [&](std::string_view name, Icon icon, std::string_view help) {
    const Rect box = row.cut_right_strip(ui.scale_px(24)).make_centred_row(ui.scale_px(24));
    return draw_button(ui, std::format("{}.{}", info.id, name), box, {.icon = icon, .help = help});
  };
  if (draw_tool_button("remove", Icon::close, "Remove this step")) edit = [&list, index] { list.remove_step(index); };
  if (draw_tool_button("switch", step.is_enabled ? Icon::visible : Icon::hidden,
                       step.is_enabled ? "Switch off" : "Switch on")) {
    step.is_enabled = !step.is_enabled;
  }
  // A long title hides the move buttons until the row is hovered.
  const bool shows_move_buttons = measure_text(ui, info.title, Font::strong).x <= row.get_width() - ui.scale_px(48) ||
                                  ImGui::IsMouseHoveringRect(row.get_min_corner(), row.get_max_corner());
  if (shows_move_buttons && list.can_swap(index) && draw_tool_button("later", Icon::down, "Run later"))
    edit = [&list, index] { list.swap_with_next(index); };
  if (shows_move_buttons && index > 0 && list.can_swap(index - 1) &&
      draw_tool_button("earlier", Icon::up, "Run earlier")) {
    edit = [&list, index] { list.swap_with_next(index - 1); };
  }
  const bool is_inspected = document.inspected_step_id == step.id;
  if (add_button_area(ui, std::format("{}.title", info.id), row) && step.is_enabled) {
    document.inspected_step_id = is_inspected ? std::nullopt : std::optional(step.id);
  }
  const ImU32 colour = is_inspected || ImGui::IsItemHovered() ? palette::accent : palette::text;
  const std::string time = milliseconds ? std::format("It took {}. ", format_milliseconds(*milliseconds)) : "";
  add_tooltip(ui,
              std::format("{}.\n{}Click to see the image after this step.\n\n{}", info.summary, time, info.formula));
  draw_text(ui, row, info.title, {step.is_enabled ? colour : palette::faint, Font::strong});
  return is_expanded;
}

/// Highlights the step that changed the hovered pixel, and the inspected step.
ImU32 get_border_colour(const EditorContext& editor, const StepEntry& step, size_t active_index) {
  using enum PixelProvenance::Kind;
  const std::optional<PixelProvenance>& provenance = editor.state.hovered_provenance;
  if (!step.is_enabled) return palette::none;
  if (provenance && provenance->step_index == active_index && provenance->kind == added) return palette::foreground;
  if (provenance && provenance->step_index == active_index && provenance->kind == removed) return palette::rejected;
  return editor.document.inspected_step_id == step.id ? palette::accent : palette::none;
}

void draw_parameters(Ui& ui, Column& column, const EditorContext& editor, LevelEditor& level_editor, Step& step,
                     size_t active_index) {
  const Preview* preview = editor.get_layer_preview();
  // The preview may be of other steps.
  const bool has_run = preview && active_index < preview->completed_step_count &&
                       has_same_filter(preview->get_steps()[active_index], step);
  FieldContext context{
      preview ? preview->get_slider_context(active_index) : SliderContext{},
      preview && preview->error.empty() ? preview->final_result.get_scale() : editor.document.get_scale(),
      editor.document.layers, editor.notices};
  context.slider.is_stack = editor.document.is_stack();
  context.slider.has_exclusion =
      preview && is_threshold(get_step_family(step)) && preview->final_result.exclusion != Exclusion::none;
  if (preview && has_level(step)) context.hidden_keys = level_editor.edit_level(ui, column, editor, step);
  if (!preview && has_level(step)) level_editor.continue_drag(ui, column, step);
  if (has_run) context.resolved_values = preview->get_resolved_values(active_index);
  context.hidden_keys.append_range(get_colour_keys(step));
  // An 8-bit image has only one sensible white.
  if (const std::optional<Field> white = find_role_field(step, Role::white);
      white && !white->value && preview &&
      std::holds_alternative<Image<uint8_t>>(preview->final_result.source.channels.front())) {
    context.hidden_keys.push_back(white->param.key);
  }
  if (preview) context.table = &preview->table;
  if (has_run && get_step_family(step) == Family::table)
    context.class_colour = get_class_colour(editor, preview->get_step_results()[active_index].column_rules.size());
  edit_fields(ui, column, step, context);
  edit_colour_fields(ui, column, editor, step);
  if (has_run) draw_step_numbers(ui, column, editor, active_index);
  for (const Estimate& estimate : has_run ? preview->get_estimates(active_index) : std::span<const Estimate>()) {
    if (const auto field = find_field_by_key(step, estimate.name); field && field->type != Field::Type::choice)
      continue;
    column.add_spacing(2);
    column.draw_paragraph(
        std::format("{}: {}",
                    get_step_family(step) == Family::manual ? format_key_label(estimate.name)
                                                            : std::format("Estimated {}", estimate.name),
                    estimate.value),
        caption_style);
  }
}

void draw_step(Ui& ui, Column& column, const EditorContext& editor, LevelEditor& level_editor, size_t index,
               DeferredEdit& edit) {
  StepList& list = editor.document.get_steps();
  StepEntry& step = list.get_entries()[index];
  const Preview* preview = editor.get_layer_preview();
  const size_t active_index = list.count_enabled_before(index);
  const bool failed = step.is_enabled && preview && preview->outcome == Preview::Outcome::step_failed &&
                      preview->completed_step_count == active_index;

  const IdScope scope(step.id);
  const Card card(ui, column, failed ? palette::error : get_border_colour(editor, step, active_index));
  const bool is_expanded =
      draw_title(ui, column.allocate_row(38), editor.document, index,
                 step.is_enabled && preview ? preview->get_step_milliseconds(active_index) : std::nullopt, edit);
  if (!step.is_enabled) return;
  const float top = column.get_remaining_rect().top;
  if (is_expanded) draw_parameters(ui, column, editor, level_editor, step.filter, active_index);
  if (failed) {
    column.add_spacing(4);
    column.draw_paragraph(preview->error, {palette::error});
    column.add_spacing(4);
  }
  if (column.get_remaining_rect().top > top) column.add_spacing(metrics::gap);
}

void draw_steps(Ui& ui, const EditorContext& editor, LevelEditor& level_editor) {
  const GeometryEditScope geometry_scope(editor.document);
  const SharedRegionScope region_scope(editor.document.layers);
  Column column(ui, ui.scale_px(metrics::padding), 0);
  StepList& list = editor.document.get_steps();
  const IdScope scope(editor.document.layers.get_selected_index());
  DeferredEdit edit;
  const bool hides_regions = draw_region_group_card(ui, column, list);
  for (size_t i = 0; i < list.get_entries().size(); ++i) {
    if (hides_regions && get_step_family(list.get_entries()[i].filter) == Family::region) continue;
    const float top = column.get_remaining_rect().top;
    draw_step(ui, column, editor, level_editor, i, edit);
    column.add_spacing(metrics::gap);
    if (list.get_entries()[i].id == editor.state.added_step_id)
      scroll_into_view({0, top, 0, column.get_remaining_rect().top});
  }
  if (edit) edit();
  // Keep scrolling to the added step until its preview arrives, which may enlarge its card.
  if (!editor.previews.is_preview_stale() && !editor.previews.is_preview_pending()) editor.state.added_step_id.reset();

  column.add_indent(2);
  if (!has_mask_step(list.get_enabled_steps())) {
    column.draw_paragraph("Nothing is selected until a threshold is added and switched on.", label_style);
  } else if (const Preview* preview = editor.get_layer_preview()) {
    column.draw_paragraph(preview->final_result.note, {palette::warning});
  }
}

std::string describe_preset_effect(const Preset& preset) {
  if (preset.recipe.layers.size() > 1) return "Replaces all layers";
  const bool chooses_channel = is_colour_preset(preset) || !uses_default_channel(preset.recipe.layers.front().steps);
  return std::format("Replaces the steps; regions{} stay", chooses_channel ? "" : " and the channel");
}

void draw_preset_button(Ui& ui, const EditorContext& editor, const Preset& preset, const Rect& box) {
  const ImageInfo& info = editor.document.get_info();
  const std::string mismatch = describe_preset_mismatch(preset, info.is_rgb, info.get_channel_count());
  const std::string help =
      std::format("{}.\n\n{}.", preset.summary, mismatch.empty() ? describe_preset_effect(preset) : mismatch);
  if (draw_button(ui, std::format("preset.{}", preset.id), box,
                  {.help = help, .variant = Button::Variant::filled, .enabled = mismatch.empty()})) {
    apply_chosen_preset(editor, preset);
  }
  draw_text(ui, box, preset.title, {mismatch.empty() ? palette::text : palette::faint, Font::small, Align::centre});
}

/// Draws a grid of buttons, and removes its rows from the top of `area`.
void draw_presets(Ui& ui, const EditorContext& editor, Rect& area) {
  constexpr int column_count = 4;
  const float gap = ui.scale_px(4);
  for (const auto& presets : get_presets() | std::views::chunk(column_count)) {
    Rect row = area.cut_top_strip(ui.scale_px(22)).make_inset(ui.scale_px(metrics::padding), 0);
    area.cut_top_strip(gap);
    for (int remaining_count = column_count; const Preset& preset : presets) {
      const float width = std::floor((row.get_width() + gap) / float(remaining_count--)) - gap;
      draw_preset_button(ui, editor, preset, row.cut_left_strip(width));
      row.cut_left_strip(gap);
    }
  }
}

}  // namespace

void StepsPanel::draw_panel(Ui& ui, const EditorContext& editor, const Rect& area) {
  const Panel panel("steps", area);
  Rect remaining = area;
  Rect header = Rect(remaining)
                    .cut_top_strip(ui.scale_px(44))
                    .make_inset(ui.scale_px(metrics::padding), 0)
                    .make_centred_row(ui.scale_px(metrics::control));
  remaining.cut_top_strip(ui.scale_px(36));
  if (const std::optional<Step> step = add_menu_.draw_menu_button(ui, header.cut_right_strip(ui.scale_px(100))))
    add_chosen_step(editor, *step);
  header.cut_right_strip(ui.scale_px(4));
  header.cut_left_strip(ui.scale_px(2));
  draw_inline_text(ui, header, "Steps", heading_style);
  if (const LayerList& layers = editor.document.layers; layers.get_layer_count() > 1) {
    header.cut_left_strip(ui.scale_px(metrics::gap));
    draw_text(ui, header, layers.get_selected_layer().name,
              {get_selected_layer_colour(layers, editor.preferences, nullptr), Font::strong});
  } else {
    draw_add_layer_button(ui, editor.document, editor.notices, header.cut_right_strip(header.get_height()));
  }
  draw_text(ui, remaining.cut_top_strip(ui.scale_px(18)).make_inset(ui.scale_px(metrics::padding + 2), 0),
            "Start from a preset", caption_style);
  remaining.cut_top_strip(ui.scale_px(2));
  draw_presets(ui, editor, remaining);
  remaining.cut_top_strip(ui.scale_px(6));
  update_pipette_key(editor);

  const ScrollArea scroll("list", remaining);
  draw_steps(ui, editor, level_editor_);
}

}  // namespace limen::gui
