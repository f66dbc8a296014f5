#pragma once

#include <vector>

#include "gpu/core/array.hpp"
#include "gpu/core/viewport.hpp"
#include "gpu/kernels/resample/sampling.hpp"

namespace limen {

/// The PixelSpan of each sample column, followed by that of each sample row.
inline Array<PixelSpan> compute_pixel_spans(Backend& backend, const Viewport& viewport, Size image) {
  const double length = 1 / viewport.zoom;
  std::vector<PixelSpan> spans;
  spans.reserve(size_t(viewport.samples.width) + viewport.samples.height);
  for (int x = 0; x < viewport.samples.width; ++x) {
    spans.push_back(PixelSpan::make_span(viewport.left + x * length, length, image.width));
  }
  for (int y = 0; y < viewport.samples.height; ++y) {
    spans.push_back(PixelSpan::make_span(viewport.top + y * length, length, image.height));
  }
  return {backend, spans};
}

}  // namespace limen
