#include "app/io/png/png_animation.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/dispatch/cpu_backend.hpp"

namespace limen {
namespace {

using Layer = PngCompositor::FramePlanes;

template <class T>
std::vector<ImageView<T>> get_views(Layer& planes) {
  std::vector<ImageView<T>> views;
  for (AnyImage& channel : planes) views.push_back(std::get<Image<T>>(channel).get_view());
  return views;
}

/// The "over" operator for one row, on colours that are not premultiplied.
template <class T>
void blend_row(std::span<const ImageView<T>> source, std::span<const ImageView<T>> target, const PngFrame& frame,
               int y) {
  constexpr double opaque = std::numeric_limits<T>::max();
  for (int x = 0; x < frame.size.width; ++x) {
    const double source_weight = source.back()(x, y);
    if (source_weight == 0) continue;
    T& alpha = target.back()(frame.left + x, frame.top + y);
    const double target_weight = alpha * (1 - source_weight / opaque);
    const double total = source_weight + target_weight;
    for (size_t c = 0; c + 1 < source.size(); ++c) {
      T& value = target[c](frame.left + x, frame.top + y);
      value = T(std::lround((source[c](x, y) * source_weight + value * target_weight) / total));
    }
    alpha = T(std::lround(total));
  }
}

/// Returns a copy of `canvas` with `pixels` drawn in the frame's area or, if `pixels` is empty, with that area cleared.
template <class T>
Layer composite_png_frame(Layer canvas, Size canvas_size, const PngFrame& frame, Layer pixels) {
  Layer result;
  while (result.size() < std::max(canvas.size(), pixels.size())) {
    result.emplace_back(Image<T>::make_zeros(get_cpu_backend(), canvas_size));
  }
  const std::vector previous = get_views<T>(canvas);
  const std::vector source = get_views<T>(pixels);
  const std::vector target = get_views<T>(result);
  for (size_t c = 0; c < previous.size(); ++c)
    std::copy_n(previous[c].data, canvas_size.get_padded_pixel_count(), target[c].data);
  for (int y = 0; y < frame.size.height; ++y) {
    if (frame.is_blended && !source.empty()) {
      blend_row<T>(source, target, frame, y);
      continue;
    }
    for (size_t c = 0; c < target.size(); ++c) {
      T* const row = target[c].get_row(frame.top + y) + frame.left;
      source.empty() ? std::fill_n(row, frame.size.width, T{})
                     : std::copy_n(source[c].get_row(y), frame.size.width, row);
    }
  }
  return result;
}

}  // namespace

Layer PngCompositor::compose_frame(std::span<const PngFrame> frames, int index, Size canvas_size,
                                   const std::function<FramePlanes(const PngFrame&)>& decode_frame) const {
  const auto replaces_canvas = [&](const PngFrame& frame) { return frame.size == canvas_size && !frame.is_blended; };
  CompositionState composition;
  {
    const std::scoped_lock lock(mutex_);
    if (composition_.next_frame <= index) composition = composition_;
  }
  for (int i = index; i > composition.next_frame; --i) {
    if (replaces_canvas(frames[i]) && frames[i].disposal != PngFrame::Disposal::restore) composition = {i, {}};
  }

  FramePlanes composited;
  while (composition.next_frame <= index) {
    const PngFrame& frame = frames[composition.next_frame++];
    composited = decode_frame(frame);
    const auto composite_frame = std::holds_alternative<Image<uint8_t>>(composited[0]) ? composite_png_frame<uint8_t>
                                                                                       : composite_png_frame<uint16_t>;
    if (!replaces_canvas(frame)) composited = composite_frame(composition.canvas, canvas_size, frame, composited);
    if (frame.disposal == PngFrame::Disposal::keep) composition.canvas = composited;
    if (frame.disposal == PngFrame::Disposal::clear)
      composition.canvas = composite_frame(composited, canvas_size, frame, {});
  }
  const std::scoped_lock lock(mutex_);
  composition_ = composition.next_frame < std::ssize(frames) ? std::move(composition) : CompositionState{};
  return composited;
}

}  // namespace limen
