#include "app/ui/image/scenes.hpp"

#include <algorithm>
#include <cmath>

#include "app/ui/toolkit/layout.hpp"

namespace limen::gui {
namespace {

/// Shows only the selected layer, in amber, because the other two colours are chosen to differ from that.
void highlight_differences(Scene& scene, const BitMask& false_positives, const BitMask& false_negatives) {
  std::erase_if(scene.panes, [](const Pane& pane) { return pane.is_secondary; });
  scene.panes.front().colour = convert_to_rgb(palette::foreground);
  scene.highlights = {Highlight{false_positives, convert_to_rgb(palette::false_positive), 1, 0.6F},
                      Highlight{false_negatives, convert_to_rgb(palette::false_negative), 1, 0.6F}};
}

void add_highlights(Scene& scene, const EditorContext& editor, const Preview& preview,
                    std::vector<NamedColour>& legend) {
  const bool shows_result = !preview.options.inspected_step_count;
  if (const RecipeProposal* proposal =
          shows_result && editor.state.tab == Tab::teach ? editor.queries.get_proposal() : nullptr) {
    highlight_differences(scene, proposal->removed_pixels, proposal->added_pixels);
    legend = {
        {"Stays", palette::foreground}, {"Would go", palette::false_positive}, {"Would join", palette::false_negative}};
  } else if (shows_result && editor.state.shows_flipped_pixels) {
    const QueryResult<Sensitivity> sensitivity = editor.queries.request_sensitivity();
    highlight_differences(scene, sensitivity.is_current && sensitivity ? sensitivity->removed_pixels : BitMask(),
                          sensitivity.is_current && sensitivity ? sensitivity->added_pixels : BitMask());
    legend = {
        {"Stays", palette::foreground}, {"Would go", palette::false_positive}, {"Would join", palette::false_negative}};
  } else if (const ErrorMasks* errors = shows_result && editor.state.tab == Tab::teach && editor.state.shows_errors &&
                                                editor.document.has_ground_truth()
                                            ? editor.queries.get_error_masks()
                                            : nullptr) {
    highlight_differences(scene, errors->false_positives, errors->false_negatives);
    legend = {{"Right", palette::foreground}, {"Extra", palette::false_positive}, {"Missed", palette::false_negative}};
  } else if (editor.preferences.shows_rejected_objects && preview.rejected_objects && scene.shading != Shading::mask) {
    const ImU32 rejected_colour =
        scene.foreground == convert_to_rgb(palette::false_negative) ? palette::warning : palette::rejected;
    scene.highlights[0] = {preview.rejected_objects, convert_to_rgb(rejected_colour), 0.2F, 0.55F};
    legend = {{"Rejected", rejected_colour}};
  }
}

Pane make_layer_pane(const Rect& area, const Mask& mask) {
  Pane pane = make_pane(area, mask.get_bits());
  if (mask.is_labelled()) pane.touching_objects = mask;
  return pane;
}

/// A pane for each visible layer that has objects, the later layers on top.
std::vector<Pane> make_layer_panes(const LayerList& layers, const Preview& preview, const Rect& area) {
  std::vector<Pane> panes;
  for (size_t i = 0; i < preview.evaluation.layers.size(); ++i) {
    // The preview may be older than the list.
    const size_t entry_index = layers.find_layer(preview.request.recipe.layers[i].name).value_or(i);
    if (entry_index >= layers.get_layer_count()) continue;
    const LayerEntry& layer = layers.get_layers()[entry_index];
    const Mask& mask = preview.evaluation.layers[i].get_last_result().mask;
    if (!layer.is_visible || !mask) continue;
    Pane& pane = panes.emplace_back(make_layer_pane(area, mask));
    pane.colour = convert_to_rgb(layer_colours[layer.colour_index].colour);
    pane.is_secondary = i != preview.options.layer_index;
  }
  return panes;
}

/// The contrast changes by up to 16 times about mid-gray, and the brightness by up to half the range.
Contrast adjust_contrast(Contrast contrast, const DisplayAdjustment& adjustment) {
  const double width = double(contrast.white) - contrast.black;
  const double inset = width * (1 - std::exp2(-4 * adjustment.contrast)) / 2;
  const double shift = adjustment.brightness * std::max(width - 2 * inset, width) / 2;
  return {float(contrast.black + inset - shift), float(contrast.white - inset - shift)};
}

Shading get_view_shading(View view) {
  switch (view) {
    case View::overlay: return Shading::overlay;
    case View::outline: return Shading::outline;
    case View::mask:
    case View::inverted: return Shading::mask;
    case View::labels: return Shading::labels;
    case View::page: return Shading::page;
    case View::cutout: return Shading::cutout;
    default: return Shading::image;
  }
}

DisplayImage select_display_image(View view, const Preview& preview) {
  if (view == View::filtered) return preview.displayed;
  if (!get_view_info(view).is_computed || !preview.view_pixels.image) return preview.original;
  // With the contrast of the threshold's input, so that the two can be compared.
  DisplayImage image = preview.filtered;
  image.channels = {preview.view_pixels.image};
  for (Contrast* contrast : {&image.contrast, &image.full_range}) {
    *contrast = {float(contrast->black + image.value_offset), float(contrast->white + image.value_offset)};
    if (view == View::to_zero) contrast->black = std::min(contrast->black, 0.F);
  }
  image.value_offset = 0;
  return image;
}

}  // namespace

Rgb convert_to_rgb(ImU32 colour) {
  const ImVec4 components = ImGui::ColorConvertU32ToFloat4(colour);
  return {components.x, components.y, components.z};
}

float get_screen_density() { return ImGui::GetIO().DisplayFramebufferScale.x; }

Size compute_sample_size(const Rect& box) {
  const auto count_samples = [](float length) { return std::max(int(std::ceil(length * get_screen_density())), 1); };
  return {count_samples(box.get_width()), count_samples(box.get_height())};
}

Pane make_pane(const Rect& box, BitMask mask) {
  return {int(box.left * get_screen_density()), int((get_screen_rect().bottom - box.bottom) * get_screen_density()),
          std::move(mask)};
}

Scene make_base_scene(const Ui& ui, const EditorContext& editor, const DisplayImage& display_image,
                      const Viewport& viewport) {
  const Preferences& preferences = editor.preferences;
  const ImU32 colour = get_selected_layer_colour(editor.document.layers, preferences, editor.get_preview());
  Scene scene{.viewport = viewport,
              .display_image = display_image,
              .outline_width = std::max(1, int(ui.scale_px(get_screen_density()))),
              .background = convert_to_rgb(palette::canvas),
              .foreground = convert_to_rgb(colour),
              .opacity = std::clamp(float(preferences.overlay_opacity_percent) / 100, 0.F, 1.F)};
  if (!preferences.auto_contrast) scene.display_image.contrast = display_image.full_range;
  scene.display_image.contrast = adjust_contrast(scene.display_image.contrast, editor.document.display_adjustment);
  if (const ColourMap& map = get_preferred_choice(colour_maps, preferences.colour_map); &map != &colour_maps.front()) {
    std::ranges::transform(map.stops, scene.colour_map.emplace().begin(), convert_to_rgb);
  }
  return scene;
}

Scene make_original_scene(const Ui& ui, const EditorContext& editor, const Viewport& viewport) {
  const Preview& preview = *editor.get_preview();
  Scene scene = make_base_scene(ui, editor, preview.original, viewport);
  for (const int index : editor.document.composite.list_drawn_channels()) {
    // The preview may be older than the settings.
    if (!preview.composite_channels.contains(index)) continue;
    const DisplayImage& image = preview.composite_channels.at(index);
    const ChannelDisplay& channel = editor.document.composite.channels[index];
    Contrast contrast = editor.preferences.auto_contrast ? image.contrast : image.full_range;
    if (channel.range)
      contrast = {float(channel.range->black - image.value_offset), float(channel.range->white - image.value_offset)};
    scene.composite_channels.push_back({image.channels.front(), image.valid,
                                        adjust_contrast(contrast, editor.document.display_adjustment),
                                        convert_to_rgb(pack_rgb(channel.colour))});
  }
  return scene;
}

View resolve_view(View requested, const Preview& preview) {
  const bool has_pixels = preview.options.computed_view == requested && preview.view_error.empty();
  const bool is_gray_step = preview.options.inspected_step_count && !preview.get_displayed_result().mask;
  if (requested == View::original) return requested;
  if (is_gray_step) return View::filtered;
  if (!get_view_info(requested).is_computed) return requested;
  return has_pixels && !preview.options.inspected_step_count ? requested : View::overlay;
}

Scene make_view_scene(const Ui& ui, const EditorContext& editor, const Rect& area, std::vector<NamedColour>& legend) {
  const Preview& preview = *editor.get_preview();
  const StepResult& step_result = preview.get_displayed_result();
  const View view = resolve_view(editor.state.view, preview);
  const DisplayImage display_image = select_display_image(view, preview);
  const Viewport viewport = editor.document.camera.get_viewport();
  Scene scene = view == View::filtered || view > View::labels ? make_base_scene(ui, editor, display_image, viewport)
                                                              : make_original_scene(ui, editor, viewport);
  scene.shading = get_view_shading(view);
  const LayerList& layers = editor.document.layers;
  scene.stacks_panes = true;
  if (layers.get_layer_count() > 1 && !preview.options.inspected_step_count &&
      (view == View::overlay || view == View::outline)) {
    scene.panes = make_layer_panes(layers, preview, area);
  } else if (get_view_info(view).is_computed) {
    scene.panes = {make_pane(area, preview.view_pixels.mask)};
  } else if (view >= View::overlay && step_result.mask) {
    scene.panes = {make_layer_pane(area, step_result.mask)};
  }
  const bool shows_mask = std::ranges::contains(scene.panes, false, &Pane::is_secondary);
  if (scene.panes.empty()) scene.panes = {make_pane(area)};
  // These views show a file as it is saved.
  if (view > View::labels) return scene;
  if (view != View::original &&
      display_image.valid.get_view().data != step_result.gray.get_valid_mask().get_view().data) {
    scene.region = step_result.gray.get_valid_mask();
  }
  if (editor.state.selection && editor.state.selection->is_selected.empty() && !preview.options.inspected_step_count)
    scene.selected_label = editor.state.selection->object_index + 1;
  if (scene.selected_label != 0 || view == View::labels) scene.objects = step_result.mask;
  if (shows_mask) add_highlights(scene, editor, preview, legend);
  return scene;
}

}  // namespace limen::gui
