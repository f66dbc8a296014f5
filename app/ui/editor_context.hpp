#pragma once

#include "app/model/preview/preview_queries.hpp"
#include "app/ui/commands.hpp"
#include "app/ui/view_state.hpp"

namespace limen::gui {

/// What the panels that show and edit the current image use. It is valid until a document is opened, selected or
/// closed.
struct EditorContext {
  Document& document;
  PreviewController& previews;
  PreviewQueries& queries;
  ViewState& state;
  Preferences& preferences;
  NoticeList& notices;
  const CommandDispatcher& commands;

  /// Null unless it has an image.
  const Preview* get_preview() const { return previews.get_displayed_preview(); }
  /// Null while the preview is still that of the previously selected layer. Edits of steps must use this one.
  const Preview* get_layer_preview() const {
    const Preview* preview = get_preview();
    if (!preview) return nullptr;
    const std::string& layer_name = preview->request.recipe.layers[preview->options.layer_index].name;
    return layer_name == document.layers.get_selected_layer().name ? preview : nullptr;
  }
};

}  // namespace limen::gui
