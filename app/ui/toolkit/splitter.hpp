#pragma once

#include <string>

#include "app/ui/toolkit/ui.hpp"

namespace limen::gui {

/// The side of a panel that can be dragged.
enum class Edge { left, right, top };

/// Makes `edge` of `panel` draggable. A drag sets `stored_length` to the panel's width or height at 96 DPI, and a
/// double click to 0, which stands for the default.
void draw_splitter(Ui& ui, const std::string& id, const Rect& panel, Edge edge, int& stored_length);

/// `stored_length` in window coordinates, or `default_length` for 0. The minimum wins over the maximum.
float resolve_panel_length(const Ui& ui, int stored_length, float default_length, float min_length, float max_length);

}  // namespace limen::gui
