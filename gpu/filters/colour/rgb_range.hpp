#pragma once

#include "gpu/filters/colour/colour_range.hpp"

namespace limen {

struct RgbRange : ColourRange<RgbRange> {
  static constexpr StepInfo info{
      "rgb", "RGB range", "Selects a box of red, green and blue values",
      "Each channel lies within its bounds, which are inclusive and in the file's own units.",
      "color threshold, color range"};

  ChannelBounds red, green, blue;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.red.low, ChannelBounds::make_param("red_low", "The least red").copy_with_role(Role::lower_bound));
    field(self.red.high, ChannelBounds::make_param("red_high", "The most red").copy_with_role(Role::upper_bound));
    field(self.green.low, ChannelBounds::make_param("green_low", "The least green").copy_with_role(Role::lower_bound));
    field(self.green.high, ChannelBounds::make_param("green_high", "The most green").copy_with_role(Role::upper_bound));
    field(self.blue.low, ChannelBounds::make_param("blue_low", "The least blue").copy_with_role(Role::lower_bound));
    field(self.blue.high, ChannelBounds::make_param("blue_high", "The most blue").copy_with_role(Role::upper_bound));
  }

  void check_parameters() const {
    check_bounds(info.id, "red_low", red.low, "red_high", red.high);
    check_bounds(info.id, "green_low", green.low, "green_high", green.high);
    check_bounds(info.id, "blue_low", blue.low, "blue_high", blue.high);
  }

  void adapt_to_image(const MultiChannelImage& /*image*/) {
    for (ChannelBounds* bounds : {&red, &green, &blue}) bounds->fill_missing_bounds();
  }

  constexpr bool operator()(auto r, auto g, auto b) const {
    return red.contains_value(r) & green.contains_value(g) & blue.contains_value(b);
  }
};

}  // namespace limen
