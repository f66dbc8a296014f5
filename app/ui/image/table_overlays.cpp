#include "app/ui/image/table_overlays.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "app/ui/image/region_drawing.hpp"
#include "app/ui/toolkit/paint.hpp"

namespace limen::gui {

ImU32 get_class_colour(const EditorContext& editor, size_t rule_index) {
  const Preview& preview = *editor.get_preview();
  const LayerList& layers = editor.document.layers;
  std::vector<ImU32> colours(std::from_range, layer_colours | std::views::transform(&NamedColour::colour));
  // Blue comes last, since it is close to the colour of rejected objects.
  std::ranges::rotate(colours, colours.begin() + 2);
  std::erase(colours, get_selected_layer_colour(layers, editor.preferences, &preview));
  std::ranges::stable_partition(colours, [&](ImU32 colour) {
    return std::ranges::none_of(layers.get_layers(), [&](const LayerEntry& layer) {
      return layer_colours.at(layer.colour_index).colour == colour;
    });
  });
  const auto earlier_class_count = std::ranges::count_if(preview.table.rules | std::views::take(rule_index),
                                                         [](const auto& rule) { return bool(rule.members); });
  return colours[size_t(earlier_class_count) % colours.size()];
}

void add_class_panes(Scene& scene, const EditorContext& editor, std::vector<NamedColour>& legend) {
  const Preview& preview = *editor.get_preview();
  const auto layer_pane = std::ranges::find(scene.panes, false, &Pane::is_secondary);
  const bool shows_layer = (scene.shading == Shading::overlay || scene.shading == Shading::outline) &&
                           !preview.options.inspected_step_count && layer_pane != scene.panes.end();
  // The highlights of a comparison have colours of their own.
  if (!shows_layer || !preview.table.unclassified || scene.highlights[1].mask) return;
  Pane pane = *layer_pane;
  layer_pane->mask = preview.table.unclassified;
  for (const auto& [index, rule] : std::views::enumerate(preview.table.rules)) {
    if (!rule.members) continue;
    legend.push_back({rule.name, get_class_colour(editor, index)});
    pane.mask = rule.members;
    pane.colour = convert_to_rgb(legend.back().colour);
    scene.panes.push_back(pane);
  }
}

void draw_region_labels(Ui& ui, const EditorContext& editor, const ImageTransform& transform) {
  const Preview* preview = editor.get_layer_preview();
  if (!preview || preview->table.regions.size() < 2) return;
  for (const Step& step : editor.document.get_steps().get_enabled_steps()) {
    if (get_step_family(step) != Family::region || is_exclusion_region(step)) continue;
    const std::span<const RegionSummary> regions = std::span(preview->table.regions).subspan(1);
    const auto region = std::ranges::find(regions, find_role_field(step, Role::name)->text, &RegionSummary::name);
    if (region == regions.end()) continue;
    const Rect bounds = get_window_bounds(transform, compute_region_outline(step, transform.image_size));
    const std::string label =
        std::format("{}: {}", escape_non_printable(region->name), format_grouped_integer(region->totals.object_count));
    // Among many regions, labels that are wider than their shapes would cover each other.
    const bool is_hovered = ImGui::IsMouseHoveringRect(bounds.get_min_corner(), bounds.get_max_corner());
    if (regions.size() > 12 && !is_hovered && measure_text(ui, label, Font::small).x > bounds.get_width()) continue;
    draw_image_label(ui, {bounds.get_centre().x, bounds.top + ui.scale_px(18)}, label);
  }
}

}  // namespace limen::gui
