#pragma once

#include <map>
#include <memory>

#include "app/model/sheet/batch_grid.hpp"
#include "app/render/gl_objects.hpp"
#include "app/ui/commands.hpp"
#include "app/ui/view_state.hpp"

namespace limen::gui {

struct ContactSheetContext {
  const DocumentList& documents;
  BatchGrid& sheet;
  ViewState& state;
  const Preferences& preferences;
  const CommandDispatcher& commands;
  /// Of the current image; may be null.
  const Preview* preview;
};

/// A grid of all open images, each with its mask and its statistics.
class ContactSheet {
 public:
  void draw_panel(Ui& ui, const ContactSheetContext& context, const Rect& area);
  /// Call it once per frame; it releases the textures that the previous frame did not draw.
  void begin_frame();

 private:
  struct Textures {
    std::optional<Texture> original;
    std::optional<Texture> filtered;
    std::optional<Texture> mask;
    bool was_drawn = true;
  };

  void draw_thumbnails(Ui& ui, const ContactSheetContext& context,
                       const std::shared_ptr<const TileThumbnails>& thumbnails, const Rect& box);
  /// Returns whether it was clicked.
  bool draw_tile(Ui& ui, const ContactSheetContext& context, size_t document_index, const Rect& box);

  std::map<std::shared_ptr<const TileThumbnails>, Textures> textures_;
};

}  // namespace limen::gui
