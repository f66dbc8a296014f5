#pragma once

#include <optional>
#include <string>

#include "app/model/document/document.hpp"
#include "app/model/preview/preview.hpp"
#include "app/model/tasks/notices.hpp"
#include "app/ui/toolkit/ui.hpp"

namespace limen::gui {

/// The list of an image's layers. It is shown only if there are several.
class LayersPanel {
 public:
  /// In window coordinates. The list scrolls if it needs more than a third of `available_height`.
  static float compute_height(const Ui& ui, const LayerList& layers, float available_height);
  /// `preview` may be null, or older than the document.
  void draw_panel(Ui& ui, Document& document, const Preview* preview, NoticeList& notices, const Rect& area);

 private:
  /// These edit `layers`, and throw RecipeError.
  void draw_row(Ui& ui, LayerList& layers, size_t index, const Preview* preview, Rect row);
  void draw_action_menu(Ui& ui, LayerList& layers, size_t index, const Rect& box);
  void draw_name_box(Ui& ui, LayerList& layers, size_t index, const Rect& box);
  void start_renaming(const LayerEntry& layer);

  struct Renaming {
    std::string old_name;
    /// Dear ImGui gives the text box the keyboard some frames after it is asked to.
    int frames_without_focus = 0;
  };

  std::optional<Renaming> renaming_;
  /// The row that was last scrolled into view.
  size_t revealed_index_ = 0;
};

/// Adds a layer with the default steps to `document` when clicked.
void draw_add_layer_button(Ui& ui, Document& document, NoticeList& notices, const Rect& box);

}  // namespace limen::gui
