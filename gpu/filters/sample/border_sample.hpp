#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "gpu/core/image.hpp"
#include "gpu/kernels/pixel/outline.hpp"

namespace limen {

enum class Side { bottom, top, left, right };
inline constexpr std::array sides{Side::bottom, Side::top, Side::left, Side::right};

/// The rectangle not yet classified as padding. `right` and `bottom` are exclusive.
struct ContentBounds {
  int left, top, right, bottom;

  int get_depth(Side side) const { return side == Side::bottom || side == Side::top ? bottom - top : right - left; }
  int get_length(Side side) const { return right - left + bottom - top - get_depth(side); }
  Box convert_to_box() const { return {double(left), double(top), double(right - left), double(bottom - top)}; }

  void remove_lines(Side side, int line_count);
  /// Appends to `indices` `sample_count` evenly spaced pixel indices, including both ends, of the line at `depth` from
  /// `side`.
  void append_line(std::vector<uint32_t>& indices, Size size, Side side, int depth, int sample_count) const;
};

Array<float> gather_values(const AnyImage& image, std::span<const uint32_t> indices);
/// The fraction of `values` within `tolerance` of `value`.
double compute_fraction_near(std::span<const float> values, float value, float tolerance = 0);
/// The majority value of `values`; an arbitrary element if no value has a majority.
float find_majority(std::span<const float> values);
/// Values that are not finite count as 0.
float find_median(std::vector<float> values);

/// Samples of the four edges, the corners and the centre, gathered in one transfer. The first query synchronizes with
/// the device.
class BorderSample {
 public:
  BorderSample(const AnyImage& image, const ContentBounds& bounds);

  std::span<const float> get_edge(Side side) { return get_lines(size_t(side)); }
  /// A line just above the bottom edge, where some microscopes' data bars begin.
  std::span<const float> get_inset_line();
  /// False if `value` also fills the centre (a clipped or synthetic background), or if the centre has only one other
  /// value (a binary mask).
  bool can_be_padding(float value);
  /// The value of four equal corners, or else of one constant corner, if it can be padding.
  std::optional<float> find_corner_value();
  /// The median absolute difference between the centre samples and `value`.
  float get_contrast(float value);

 private:
  std::span<const float> get_lines(size_t first, size_t line_count = 1);

  Array<float> device_values_;
  std::vector<float> values_;
};

}  // namespace limen
