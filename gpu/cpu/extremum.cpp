#include <vector>

#include "gpu/cpu/parallel.hpp"
#include "gpu/cpu/primitives.hpp"

namespace limen::cpu {
namespace {

/// Replicates the border, which is equivalent to mirroring for a minimum or maximum.
template <class T, bool IsMaximum>
class ExtremumFilter {
 public:
  ExtremumFilter(ImageView<const T> image, int radius, ImageView<T> result)
      : image_(image),
        result_(result),
        radius_(radius),
        width_(image.size.width),
        running_(width_),
        line_(width_ + 2 * size_t(radius)),
        next_line_(line_.size()) {}

  /// The van Herk/Gil-Werman algorithm: the windows of up to 2 * radius + 1 consecutive rows share a pivot row, so each
  /// result combines one running extremum upward from the pivot and one downward.
  void filter_rows(int top, int bottom) {
    const int pivot = top + radius_;
    std::copy_n(get_row(pivot), width_, running_.data());
    for (int y = pivot; y >= top - radius_; --y) {
      if (y >= 0 && y < image_.size.height) accumulate_row(get_row(y));
      if (y + radius_ < bottom) std::copy_n(running_.data(), width_, result_.get_row(y + radius_));
    }
    std::copy_n(get_row(pivot), width_, running_.data());
    for (int y = top; y < bottom; ++y) {
      accumulate_row(get_row(y + radius_));
      select_extrema(result_.get_row(y), running_.data(), line_.data() + radius_, width_);
      filter_line(result_.get_row(y));
    }
  }

 private:
  const T* get_row(int y) const { return image_.get_row(clamp_value(y, 0, image_.size.height - 1)); }

  static T select_extremum(T a, T b) { return IsMaximum ? max_value(a, b) : min_value(a, b); }

  static void select_extrema(const T* a, const T* b, T* __restrict out, int count) {
    for (int x = 0; x < count; ++x) out[x] = select_extremum(a[x], b[x]);
  }

  void accumulate_row(const T* pixels) {
    T* __restrict running = running_.data();
    for (int x = 0, width = width_; x < width; ++x) running[x] = select_extremum(running[x], pixels[x]);
  }

  /// The horizontal pass doubles the window length in each iteration; this vectorises, unlike van Herk's algorithm.
  void filter_line(T* out) {
    std::fill_n(line_.begin(), radius_, line_[radius_]);
    std::fill_n(line_.end() - radius_, radius_, line_[radius_ + width_ - 1]);
    const int side = 2 * radius_ + 1;
    int window_length = 1;
    for (; 2 * window_length < side; window_length *= 2) {
      select_extrema(line_.data(), line_.data() + window_length, next_line_.data(),
                     int(line_.size()) - 2 * window_length + 1);
      line_.swap(next_line_);
    }
    select_extrema(line_.data(), line_.data() + side - window_length, out, width_);
  }

  ImageView<const T> image_;
  ImageView<T> result_;
  int radius_;
  int width_;
  std::vector<T> running_, line_, next_line_;
};

template <bool IsMaximum, class T>
AnyImage compute_extremum_image(const Image<T>& image, int radius) {
  Image<T> result(image.get_backend(), image.get_size());
  const int side = 2 * radius + 1;
  parallel_for_strips(image.get_size(), radius, [&](int top, int bottom) {
    ExtremumFilter<T, IsMaximum> filter(image.get_view(), radius, result.get_view());
    for (int y = top; y < bottom; y += side) filter.filter_rows(y, std::min(y + side, bottom));
  });
  return result;
}

}  // namespace

AnyImage WindowOpsImpl::apply_extremum_filter(const AnyImage& image, int radius, Extremum extremum) {
  return std::visit(
      [&](const auto& typed) {
        return extremum == Extremum::maximum ? compute_extremum_image<true>(typed, radius)
                                             : compute_extremum_image<false>(typed, radius);
      },
      image);
}

}  // namespace limen::cpu
