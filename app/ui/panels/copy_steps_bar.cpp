#include "app/ui/panels/copy_steps_bar.hpp"

#include <algorithm>
#include <array>

#include "app/ui/toolkit/menu.hpp"

namespace limen::gui {

void draw_copy_steps_bar(Ui& ui, DocumentList& documents, NoticeList& notices, const Rect& area) {
  const Panel panel("copy-steps", area);
  Rect row = area.make_inset(ui.scale_px(metrics::padding), ui.scale_px(metrics::gap));
  const LayerList& layers = documents.get_current_document()->layers;
  if (has_spatial_steps(layers)) {
    const Rect anchor = row.cut_right_strip(row.get_height());
    row.cut_right_strip(ui.scale_px(4));
    const bool clicked =
        draw_button(ui, "copy-steps.options", anchor,
                    {.icon = Icon::expand, .help = "More choices", .variant = Button::Variant::filled});
    const std::array items{MenuItem{.label = "Use the regions, rotation and crop for all images too",
                                    .help = "Replaces all steps of the other images with these"}};
    if (draw_menu(ui, "copy-steps.options", anchor, clicked, items))
      copy_steps_to_all(documents, notices, SpatialPolicy::copy_source);
  }
  const bool has_differences = std::ranges::any_of(documents.get_documents(), [&](const Document& document) {
    return !have_same_shared_steps(document.layers, layers);
  });
  const Button button_spec{.label = has_differences ? "Use these steps for all images" : "All images have these steps",
                           .help =
                               "Replaces the steps of the other images. Each keeps its regions, rotation and crop, and "
                               "one undo reverts all.",
                           .variant = has_differences ? Button::Variant::filled : Button::Variant::flat,
                           .enabled = has_differences};
  if (draw_button(ui, "copy-steps", row, button_spec)) copy_steps_to_all(documents, notices);
}

}  // namespace limen::gui
