#include "app/io/stored_position.hpp"

#include "app/io/pixels/encoding.hpp"

namespace limen {
namespace {

Encoding make_stored_encoding(Size upright_size, int orientation) {
  Encoding encoding;
  encoding.orientation = orientation;
  encoding.size = encoding.is_transposed() ? Size{upright_size.height, upright_size.width} : upright_size;
  return encoding;
}

}  // namespace

Size get_stored_size(Size upright_size, int orientation) {
  return make_stored_encoding(upright_size, orientation).size;
}

AffineMap make_stored_position_map(const Warp& warp, int orientation) {
  const Encoding stored = make_stored_encoding(warp.source_size, orientation);
  const AffineMap transposition = stored.is_transposed() ? AffineMap{{0, 1}, {1, 0}} : AffineMap{};
  const AffineMap reflection{
      {stored.is_x_reversed() ? -1.0 : 1.0, 0},
      {0, stored.is_y_reversed() ? -1.0 : 1.0},
      {stored.is_x_reversed() ? stored.size.width : 0.0, stored.is_y_reversed() ? stored.size.height : 0.0}};
  return reflection.compose_after(transposition).compose_after(warp.to_source);
}

}  // namespace limen
