#pragma once

#include "app/model/document/layer_list.hpp"
#include "app/model/editing/slider_scale.hpp"
#include "app/model/preview/table_preview.hpp"
#include "app/model/tasks/notices.hpp"
#include "app/ui/toolkit/layout.hpp"

namespace limen::gui {

struct FieldContext {
  SliderContext slider;
  ImageScale scale;
  /// The step belongs to the selected layer.
  const LayerList& layers;
  /// Receives invalid values.
  NoticeList& notices;
  std::span<const ResolvedValue> resolved_values = {};
  /// The parameters that have other controls.
  std::vector<std::string_view> hidden_keys = {};
  /// Null until the layer has a preview.
  const TablePreview* table = nullptr;
  /// Of the class that the step defines.
  ImU32 class_colour = palette::foreground_bars;
};

/// Adds a control for each parameter of `step` to `column`.
void edit_fields(Ui& ui, Column& column, Step& step, const FieldContext& context);

/// Allocates the row of one parameter, at the height of its control.
Rect allocate_field_row(const Ui& ui, Column& column);

}  // namespace limen::gui
