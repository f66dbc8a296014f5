#pragma once

#include "gpu/filters/family.hpp"

namespace limen {

struct ImportLabels : FilterBase<ImportLabels, Family::labels> {
  static constexpr StepInfo info{
      "import-labels", "Import labels", "Reads the objects of a label image, such as Cellpose's",
      "The pixels of each non-zero value are one object, connected or not, and the column label_value holds the value. "
      "In an RGB image without a channel or prepare step, each colour but black is one object. "
      "With `file`, the labels come from that file, which must have the image's size and planes, and intensities are "
      "measured on the image.",
      "Cellpose, StarDist, masks, segmentation"};

  std::string file = {};

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.file, Param{.key = "file",
                           .help = "A label image, relative to the image's directory, such as {name}_cp_masks.png; "
                                   "without it, the image itself holds the labels",
                           .role = Role::label_file});
  }

  void apply_step(StepResult& step_result) const;
};

}  // namespace limen
