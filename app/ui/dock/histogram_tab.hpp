#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <utility>

#include "app/ui/dock/value_axis.hpp"
#include "app/ui/editor_context.hpp"

namespace limen::gui {

/// The histogram of the threshold step's input, with a handle for each level and the threshold sweep drawn over it.
class HistogramTab {
 public:
  /// Requires a displayed image. After a drag it waits up to `timeout` for the new preview.
  void draw_tab(Ui& ui, const EditorContext& editor, Rect header, Rect body, std::chrono::microseconds timeout);

 private:
  void draw_toggles(Ui& ui, Preferences& preferences, Rect& header, Family threshold);
  ValueAxis compute_visible_axis(const Rect& plot, const Histogram& histogram);
  void handle_zoom_and_pan(const ValueAxis& axis, const Histogram& histogram);

  /// The visible value range; empty for the full range.
  std::optional<std::pair<double, double>> zoom_;
  /// The image that `zoom_` applies to.
  std::weak_ptr<const ImageFile> file_;
};

}  // namespace limen::gui
