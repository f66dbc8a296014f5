#pragma once

#include <string>

#include "gpu/filters/family.hpp"

namespace limen {

/// Ruifrok and Johnston, "Quantification of histochemical staining by color deconvolution", 2001.
struct SeparateStain : FilterBase<SeparateStain, Family::channel> {
  static constexpr StepInfo info{
      "separate-stain", "Separate stain", "The optical density of one stain in a bright-field slide",
      "A pixel's optical densities, -log10(value / background) in red, green and blue with the ratio at least 1/255, "
      "are written as a sum of the unit vectors of the stain, the counterstain and their normal. The result is the "
      "stain's coefficient, which may be negative. Without a chosen counterstain, haematoxylin is separated from both "
      "eosin and DAB.",
      "colour deconvolution, color deconvolution, DAB, H&E, IHC, haematoxylin, hematoxylin, eosin, rgb2hed"};

  enum class Stain { haematoxylin, eosin, dab, other };
  static constexpr std::array<std::string_view, 4> stain_names{"haematoxylin", "eosin", "dab", "other"};
  static constexpr std::string_view default_keyword = "default";

  Stain stain = Stain::dab;
  std::optional<Stain> counterstain;
  std::string stain_colour{default_keyword};
  std::string counterstain_colour{default_keyword};
  std::string background_colour{"255,255,255"};
  std::optional<float> white;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.stain, Param::make_choice("stain", stain_names, "The stain to measure; other needs its colour"));
    Param counterstain_param =
        Param::make_choice("counterstain", std::span(stain_names).first(3),
                           "The stain to remove; by default haematoxylin, and for haematoxylin both eosin and DAB");
    counterstain_param.unset_keyword = default_keyword;
    field(self.counterstain, counterstain_param);
    const auto make_colour_param = [](std::string_view key, std::string_view help) {
      return Param{key, 0, 0, help}.copy_with_role(Role::colour);
    };
    field(self.stain_colour,
          make_colour_param("stain_colour",
                            "An area with only the stain, as R,G,B from 0 to 255; or its vector, as od:R,G,B"));
    field(self.counterstain_colour,
          make_colour_param("counterstain_colour", "An area with only the counterstain, written like stain_colour"));
    field(self.background_colour, make_colour_param("background_colour", "The empty slide, as R,G,B from 0 to 255"));
    field(self.white,
          Param{"white", 1e-30, unbounded,
                "The pixel value that 255 in a colour stands for; auto follows the image's bit depth", Scale::intensity}
              .copy_with_role(Role::white));
  }

  void check_parameters() const;
  void apply_step(StepResult& step_result) const;
};

}  // namespace limen
