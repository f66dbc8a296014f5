#pragma once

#include <map>
#include <memory>
#include <optional>

#include "app/model/preview/preview_queries.hpp"
#include "app/model/sheet/batch_grid.hpp"
#include "app/render/gl_objects.hpp"
#include "app/ui/commands.hpp"

namespace limen::gui {

struct ImageListContext {
  DocumentList& documents;
  PreviewQueries& queries;
  const BatchGrid& sheet;
  const CommandDispatcher& commands;
};

/// The open images, with thumbnails that are generated when their rows become visible.
class ImageList {
 public:
  void draw_panel(Ui& ui, const ImageListContext& context, Rect area);

 private:
  /// Returns 0 if there is no thumbnail yet. A pending request clears `can_request`, as thumbnails are generated one at
  /// a time.
  GLuint get_thumbnail_texture(const Document& document, PreviewQueries& queries, Size size, bool& can_request);

  /// The row last scrolled into view.
  size_t last_scrolled_index_ = 0;
  /// The value is empty if thumbnail generation failed.
  std::map<std::weak_ptr<const ImageFile>, std::optional<Texture>, std::owner_less<>> thumbnails_;
};

}  // namespace limen::gui
