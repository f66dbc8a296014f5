#pragma once

#include "app/model/document/document.hpp"

namespace limen::gui {

/// RAII scope for edits that may change a document's geometry steps. At its end, regions and strokes move so that they
/// stay on the same content, and the view fits the new image.
class GeometryEditScope {
 public:
  explicit GeometryEditScope(Document& document);
  GeometryEditScope(const GeometryEditScope&) = delete;
  GeometryEditScope& operator=(const GeometryEditScope&) = delete;
  ~GeometryEditScope();

 private:
  Document* document_;
  Warp old_warp_;
};

/// For `layers` whose regions already suit their own geometry steps. Strokes stay on the same content.
void replace_layers(Document& document, LayerList layers);

// Each of these changes the last geometry step if it is of the same kind, and otherwise adds one.

/// `degrees` is clockwise.
void rotate_document(Document& document, int degrees);
void flip_document(Document& document, bool is_vertical);
/// `corner` and `opposite_corner` are positions in the displayed image. Does nothing if no pixel lies between them.
void crop_document(Document& document, Size displayed_size, Point corner, Point opposite_corner);

}  // namespace limen::gui
