#pragma once

#include "app/ui/image/gesture.hpp"
#include "app/ui/image/scenes.hpp"

// Classes and named regions on the image.
namespace limen::gui {

/// The colour of the selected layer's rule at `rule_index`, which differs from the layers' where enough are left.
ImU32 get_class_colour(const EditorContext& editor, size_t rule_index);

/// Draws the members of each class in its colour, in place of the selected layer's.
void add_class_panes(Scene& scene, const EditorContext& editor, std::vector<NamedColour>& legend);

/// Each named region's name and number of objects, at its top.
void draw_region_labels(Ui& ui, const EditorContext& editor, const ImageTransform& transform);

}  // namespace limen::gui
