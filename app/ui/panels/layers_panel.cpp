#include "app/ui/panels/layers_panel.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <utility>

#include "app/ui/image/layer_colours.hpp"
#include "app/ui/toolkit/menu.hpp"

namespace limen::gui {
namespace {

constexpr float layers_header_height = 44;
constexpr float layer_row_height = 30;
constexpr float layers_bottom_margin = 8;

void draw_layer_colour_button(Ui& ui, const std::string& id, const Rect& anchor, LayerEntry& layer) {
  if (const auto chosen = draw_swatch_button(ui, id, anchor, layer_colours[layer.colour_index].colour, layer.is_visible,
                                             layer_colours, "Choose the layer's colour")) {
    layer.colour_index = int(*chosen);
  }
}

/// Cuts the layer's object count, or the icon of its error, off the right of `row`.
void draw_layer_status(Ui& ui, Rect& row, const LayerEntry& layer, const Preview* preview) {
  const std::optional<size_t> index = preview ? preview->request.recipe.find_layer(layer.name) : std::nullopt;
  if (!index) return;
  if (!preview->layer_errors[*index].empty()) {
    draw_icon(ui, row.cut_right_strip(ui.scale_px(24)), Icon::error, palette::error);
  } else if (const Mask& mask = preview->evaluation.layers[*index].get_last_result().mask) {
    const std::string count = format_grouped_integer(mask.get_label_map().count);
    const Rect box =
        row.cut_right_strip(measure_text(ui, count, Font::small).x + ui.scale_px(14)).make_inset(ui.scale_px(6), 0);
    draw_text(ui, box, count, {palette::muted, Font::small, Align::right});
  }
}

}  // namespace

void draw_add_layer_button(Ui& ui, Document& document, NoticeList& notices, const Rect& box) {
  const bool is_listed = document.layers.get_layer_count() > 1;
  const Button button_spec{
      .label = is_listed ? "Add layer" : "",
      .icon = is_listed ? Icon::add : Icon::stack,
      .help = "Add a layer: another set of objects with its own steps, such as the spots within each nucleus",
      .variant = is_listed ? Button::Variant::filled : Button::Variant::flat};
  if (!draw_button(ui, "add-layer", box, button_spec)) return;
  try {
    LayerList layers = document.layers;
    layers.add_layer(make_default_steps());
    document.set_layers(std::move(layers));
  } catch (const RecipeError& error) {
    notices.set_input_error(error.what());
  }
}

float LayersPanel::compute_height(const Ui& ui, const LayerList& layers, float available_height) {
  const float frame_height = ui.scale_px(layers_header_height) + ui.scale_px(layers_bottom_margin);
  const float row_height = ui.scale_px(layer_row_height);
  const float max_row_count = std::max(std::floor((available_height / 3 - frame_height) / row_height), 2.F);
  // Half a row shows that the list scrolls.
  return frame_height + std::floor(row_height * std::min(float(layers.get_layer_count()), max_row_count + 0.5F));
}

void LayersPanel::draw_panel(Ui& ui, Document& document, const Preview* preview, NoticeList& notices,
                             const Rect& area) {
  const Panel panel("layers", area);
  Rect list = area;
  Rect header = list.cut_top_strip(ui.scale_px(layers_header_height))
                    .make_inset(ui.scale_px(metrics::padding), 0)
                    .make_centred_row(ui.scale_px(metrics::control));
  draw_add_layer_button(ui, document, notices, header.cut_right_strip(ui.scale_px(106)));
  header.cut_left_strip(ui.scale_px(2));
  draw_text(ui, header, "Layers", heading_style);
  list.cut_bottom_strip(ui.scale_px(layers_bottom_margin));

  const ScrollArea scroll("list", list);
  Column column(ui, ui.scale_px(metrics::padding), 0);
  LayerList layers = document.layers;
  if (renaming_ && !layers.find_layer(renaming_->old_name)) renaming_.reset();
  const bool reveals_selection =
      std::exchange(revealed_index_, layers.get_selected_index()) != layers.get_selected_index();
  for (size_t i = 0; i < layers.get_layer_count(); ++i) {
    const Rect row = column.allocate_row(layer_row_height);
    if (reveals_selection && i == revealed_index_) scroll_into_view(row);
    try {
      draw_row(ui, layers, i, preview, row);
    } catch (const RecipeError& error) {
      notices.set_input_error(error.what());
    }
  }
  document.set_layers(std::move(layers));
}

void LayersPanel::draw_row(Ui& ui, LayerList& layers, size_t index, const Preview* preview, Rect row) {
  LayerEntry& layer = layers.get_layers()[index];
  const std::string id = std::format("layer.{}", index);
  const bool is_selected = index == layers.get_selected_index();
  const bool is_hovered =
      ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(row.get_min_corner(), row.get_max_corner());
  if (is_selected || is_hovered) fill_rounded_rect(ui, row, is_selected ? palette::accent_translucent : palette::hover);

  row = row.make_inset(ui.scale_px(3), 0);
  const float side = ui.scale_px(24);
  const Rect menu_box = row.cut_right_strip(side).make_centred_row(side);
  const Button visibility{
      .icon = layer.is_visible ? Icon::visible : Icon::hidden,
      .help = layer.is_visible ? "Hide this layer. It still runs, and is saved." : "Show this layer"};
  layer.is_visible ^= draw_button(ui, id + ".visible", row.cut_right_strip(side).make_centred_row(side), visibility);
  draw_layer_colour_button(ui, id + ".colour", row.cut_left_strip(side).make_centred_row(side), layer);

  if (renaming_ && renaming_->old_name == layer.name) {
    draw_name_box(ui, layers, index, row.make_centred_row(side).make_inset(ui.scale_px(2), 0));
  } else {
    if (add_button_area(ui, id, row)) layers.select_layer(index);
    if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) start_renaming(layer);
    add_tooltip(ui, "Click to see this layer's steps and table. Double-click to rename it.");
    draw_layer_status(ui, row, layer, preview);
    row.cut_left_strip(ui.scale_px(6));
    draw_text(ui, row, layer.name,
              {layer.is_visible ? palette::text : palette::faint, is_selected ? Font::strong : Font::body});
  }
  draw_action_menu(ui, layers, index, menu_box);
}

void LayersPanel::start_renaming(const LayerEntry& layer) { renaming_ = {layer.name}; }

void LayersPanel::draw_name_box(Ui& ui, LayerList& layers, size_t index, const Rect& box) {
  constexpr int max_frames_without_focus = 4;
  // A button that is still down after a double click would select a word in the box.
  const bool is_waiting = renaming_->frames_without_focus == 0 && ImGui::IsAnyMouseDown();
  if (renaming_->frames_without_focus == 0 && !is_waiting) ImGui::SetKeyboardFocusHere();
  const std::optional<std::string> name = draw_value_box(ui, "layer.name", box, renaming_->old_name);
  if (ImGui::IsItemActive()) {
    renaming_->frames_without_focus = max_frames_without_focus;
  } else if (!is_waiting) {
    if (++renaming_->frames_without_focus > max_frames_without_focus) renaming_.reset();
    ui.schedule_redraw(0);
  }
  if (name) layers.rename_layer(index, *name);
}

void LayersPanel::draw_action_menu(Ui& ui, LayerList& layers, size_t index, const Rect& box) {
  const auto make_move_item = [&](const char* label, bool has_neighbour, size_t upper_index) {
    const std::string error = has_neighbour ? layers.find_swap_error(upper_index) : "";
    return MenuItem{.label = label, .help = error, .enabled = has_neighbour && error.empty()};
  };
  const std::string id = std::format("layer.{}.actions", index);
  const bool is_clicked = draw_button(ui, id, box, {.icon = Icon::more, .help = "Rename, move or remove this layer"});
  const std::array items{MenuItem{"Rename"}, make_move_item("Move up", index > 0, index - 1),
                         make_move_item("Move down", index + 1 < layers.get_layer_count(), index), MenuItem{"Remove"}};
  const std::optional<size_t> chosen = draw_menu(ui, id, box, is_clicked, items);
  if (chosen == 0) start_renaming(layers.get_layers()[index]);
  if (chosen == 1) layers.swap_with_next(index - 1);
  if (chosen == 2) layers.swap_with_next(index);
  if (chosen == 3) layers.remove_layer(index);
}

}  // namespace limen::gui
