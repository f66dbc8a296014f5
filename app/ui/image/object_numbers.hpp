#pragma once

#include <vector>

#include "app/ui/image/gesture.hpp"
#include "gpu/analysis/step_result.hpp"

namespace limen::gui {

/// Writes each visible object's number on it, except where that would cover another number. It samples the screen, so
/// its time does not depend on the number of objects.
class ObjectNumbers {
 public:
  /// `result` has a mask. Throws DeviceError.
  void draw_numbers(Ui& ui, const ImageTransform& transform, const StepResult& result);

 private:
  struct Label {
    uint32_t number;
    Point position;
  };

  void place_labels(Ui& ui, const Mask& mask);

  /// What `labels_` were placed for.
  uint64_t result_key_ = 0;
  Viewport viewport_;
  std::vector<Label> labels_;
};

}  // namespace limen::gui
