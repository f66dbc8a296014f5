#pragma once

#include "app/ui/editor_context.hpp"

namespace limen::gui {

/// At 96 DPI.
inline constexpr float results_height = 120;

/// The object count and the foreground fraction, each with its range under a small threshold perturbation.
void draw_results(Ui& ui, const EditorContext& editor, const Rect& area);

}  // namespace limen::gui
