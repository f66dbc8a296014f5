#pragma once

#include <array>
#include <string_view>

#include "app/model/persistence/serialization.hpp"
#include "app/model/preview/preview.hpp"
#include "app/ui/toolkit/swatch_button.hpp"

namespace limen::gui {

/// By LayerEntry::colour_index. The first three differ most, for all kinds of colour vision.
inline constexpr std::array<NamedColour, layer_colour_count> layer_colours{{{"Amber", palette::foreground},
                                                                            {"Blue", palette::false_negative},
                                                                            {"Magenta", pack_rgb(0xFF4FA3)},
                                                                            {"Green", pack_rgb(0x2FD18F)},
                                                                            {"Yellow", pack_rgb(0xF0E442)},
                                                                            {"Violet", pack_rgb(0xA58BFF)},
                                                                            {"Red", pack_rgb(0xF0552E)},
                                                                            {"White", pack_rgb(0xFFFFFF)}}};

/// Returns `choices[index]`, or the first choice if the stored `index` is out of range.
const auto& get_preferred_choice(const auto& choices, int index) {
  return choices[size_t(index) < choices.size() ? index : 0];
}

struct ColourMap {
  std::string_view name;
  std::array<ImU32, 5> stops;
};

/// Viridis and magma are five-stop approximations.
inline constexpr std::array colour_maps{
    ColourMap{"Gray",
              {pack_rgb(0x000000), pack_rgb(0x404040), pack_rgb(0x808080), pack_rgb(0xBFBFBF), pack_rgb(0xFFFFFF)}},
    ColourMap{"Inverted",
              {pack_rgb(0xFFFFFF), pack_rgb(0xBFBFBF), pack_rgb(0x808080), pack_rgb(0x404040), pack_rgb(0x000000)}},
    ColourMap{"Viridis",
              {pack_rgb(0x440154), pack_rgb(0x3B528B), pack_rgb(0x21918C), pack_rgb(0x5EC962), pack_rgb(0xFDE725)}},
    ColourMap{"Magma",
              {pack_rgb(0x000004), pack_rgb(0x51127C), pack_rgb(0xB73779), pack_rgb(0xFC8961), pack_rgb(0xFCFDBF)}}};

/// An only layer has the Display menu's colour, by default one that contrasts with `preview`, which may be null.
inline ImU32 get_selected_layer_colour(const LayerList& layers, const Preferences& preferences,
                                       const Preview* preview) {
  if (layers.get_layer_count() > 1) return layer_colours[layers.get_selected_layer().colour_index].colour;
  if (preferences.overlay_colour >= 0) return pack_rgb(preferences.overlay_colour);
  if (preview && preview->original.channels.size() > 1) return pack_rgb(preview->contrasting_colour);
  std::array<int, 5> stops{};
  std::ranges::transform(get_preferred_choice(colour_maps, preferences.colour_map).stops, stops.begin(), unpack_rgb);
  return pack_rgb(choose_contrasting_colour(stops));
}

}  // namespace limen::gui
