#pragma once

#include <string>

#include "gpu/recipe/step.hpp"

namespace limen::gui {

/// Presents a step's object limits for editing as unitless numbers, in the unit of the image's object table.
class LimitEditor {
 public:
  LimitEditor(const Step& step, const ImageScale& scale);

  /// Returns the step with converted limits, or an unchanged copy if it has no size limits or the conversion failed.
  Step& get_step() { return edited_step_; }
  /// Such as "µm²"; empty if the numbers have no unit, or show their own.
  const std::string& get_unit_label() const { return unit_label_; }
  /// Writes get_step(), with units, to `step` if it was changed.
  void commit_changes(Step& step) const;

 private:
  PixelSize pixel_size_;
  Step edited_step_;
  Step original_step_;
  std::string unit_label_;
};

/// Makes image-dependent limit units explicit, using their value at `scale`. Call before changing the pixel size.
void pin_limit_units(Step& step, const ImageScale& scale);

}  // namespace limen::gui
