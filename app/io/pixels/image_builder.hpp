#pragma once

#include "app/io/pixels/encoding.hpp"
#include "app/io/stream/bands.hpp"

namespace limen {

/// The position of stored rows in the image, before applying the orientation.
struct BlockPlacement {
  int x = 0;
  int y = 0;
  int width = 0;
  /// Interlaced passes skip pixels.
  int x_step = 1;
  int y_step = 1;
  /// For planar storage: the index of the sample that the rows contain.
  std::optional<int> planar_sample = {};
};

/// Converts bands of stored bytes to a MultiChannelImage without an intermediate copy of the image.
class ImageBuilder {
 public:
  explicit ImageBuilder(Encoding encoding);

  /// Concurrent calls are safe if they write disjoint pixels.
  void write_band(const Band& band, const BlockPlacement& block);
  void write_band(const Band& band) { write_band(band, {.width = encoding_.size.width}); }
  /// Reads the entire image from uncompressed rows starting at `offset`.
  void read_uncompressed_rows(const InputFile& file, uint64_t offset, size_t stride);
  /// Call after every pixel has been written.
  MultiChannelImage build_image() &&;

 private:
  Encoding encoding_;
  /// One for each stored sample.
  std::vector<AnyImage> planes_;
  /// The high words of integers of over 32 bits.
  std::vector<AnyImage> high_words_;
};

}  // namespace limen
