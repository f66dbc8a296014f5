#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "app/io/image_info.hpp"

namespace limen {

/// An fcTL chunk of an animated PNG.
struct PngFrame {
  /// The disposal operation, applied to the frame's area before the next frame is drawn.
  enum class Disposal { keep, clear, restore };

  Size size;
  int left = 0;
  int top = 0;
  Disposal disposal = Disposal::keep;
  /// If true, the frame is alpha-blended over the canvas; otherwise it replaces its area.
  bool is_blended = false;
  /// The file offset of the frame's first IDAT or fdAT chunk.
  uint64_t data_offset = 0;
};

/// Composites each frame of an animated PNG over the preceding frames. Thread-safe.
/// Debian's libpng and libspng do not decode animations.
class PngCompositor {
 public:
  /// The colour channels and then alpha, all of 8 or all of 16 bits.
  using FramePlanes = std::vector<AnyImage>;

  /// Returns the canvas after drawing `frames[index]`.
  FramePlanes compose_frame(std::span<const PngFrame> frames, int index, Size canvas_size,
                            const std::function<FramePlanes(const PngFrame&)>& decode_frame) const;

 private:
  /// Cached between calls, so that sequential access decodes each frame once.
  struct CompositionState {
    int next_frame = 0;
    /// Empty means fully transparent.
    FramePlanes canvas;
  };

  mutable std::mutex mutex_;
  mutable CompositionState composition_;
};

}  // namespace limen
