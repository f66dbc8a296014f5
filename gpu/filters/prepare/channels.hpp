#pragma once

#include "gpu/analysis/channel_selection.hpp"
#include "gpu/filters/family.hpp"

namespace limen {

struct Channel : FilterBase<Channel, Family::channel> {
  static constexpr StepInfo info{"channel", "Channel", "Works on one channel", "Takes the channel's stored values.",
                                 "split channels"};

  int number = 1;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.number, Param{"number", 1, 1000, "From 1; red, green and blue are 1, 2 and 3", Scale::channel});
  }

  void apply_step(StepResult& step_result) const {
    step_result.set_source_channel(extract_gray_image(step_result.source, number - 1));
    step_result.has_channel_step = true;
  }
};

struct GrayMix : FilterBase<GrayMix, Family::channel> {
  static constexpr StepInfo info{
      "gray", "Gray mix", "Mixes red, green and blue in your own proportions",
      "red R + green G + blue B, with weights in thousandths. The result is float if a weight "
      "is negative or they add up to more than 1.",
      "grayscale, greyscale, desaturate, channel mixer"};

  float red = 0.299F;
  float green = 0.587F;
  float blue = 0.114F;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.red, Param{"red", -2, 2, "The weight of red"});
    field(self.green, Param{"green", -2, 2, "The weight of green"});
    field(self.blue, Param{"blue", -2, 2, "The weight of blue"});
  }

  void apply_step(StepResult& step_result) const;
};

}  // namespace limen
