#pragma once

#include <array>
#include <vector>

#include "gpu/core/bit_mask.hpp"
#include "gpu/core/image.hpp"
#include "gpu/core/value_range.hpp"
#include "gpu/core/viewport.hpp"
#include "gpu/core/warp.hpp"
#include "gpu/kernels/pixel/energy.hpp"
#include "gpu/kernels/pixel/equalisation.hpp"
#include "gpu/kernels/pixel/outline.hpp"
#include "gpu/kernels/pixel/pointwise.hpp"

namespace limen {

/// The variant of functors on two float images; gpu/kernels/pixel/formulas.hpp defines it.
struct AnyFormula;
struct StainDensity;

/// Per-pixel operations and reductions. A `valid` argument may be a null mask.
class PixelOps {
 public:
  virtual ~PixelOps() = default;

  /// Selects the pixels in [low, high]; never NaN.
  virtual BitMask select_pixels_in_range(const AnyImage& image, float low, float high) = 0;
  virtual AnyImage apply_unary_op(const AnyImage& image, const UnaryOp& op) = 0;
  /// Both images have the same size and pixel type.
  virtual AnyImage apply_binary_op(const AnyImage& a, const AnyImage& b, const BinaryOp& op) = 0;
  virtual BitMask apply_binary_op(const BitMask& a, const BitMask& b, const MaskOp& op) = 0;
  /// Both images are float.
  virtual Image<float> evaluate_formula(const AnyImage& a, const AnyImage& b, const AnyFormula& formula) = 0;
  virtual AnyImage mix_channels(const std::array<AnyImage, 3>& channels, ChannelWeights weights) = 0;
  /// Returns `image` with `value` wherever `keep_mask` is clear.
  virtual AnyImage replace_outside_mask(const AnyImage& image, const BitMask& keep_mask, float value) = 0;
  /// 1 where the mask is set, 0 elsewhere.
  virtual Image<float> convert_to_image(const BitMask& mask) = 0;
  virtual BitMask invert_mask(const BitMask& mask) = 0;
  /// Selects the pixels whose centres lie inside `outline`.
  virtual BitMask rasterise_outline(Size size, const Outline& outline) = 0;
  /// The Sobel gradient magnitude, in intensity units per pixel.
  virtual Image<float> compute_gradient(const AnyImage& image, const BitMask& valid) = 0;
  /// Selects the pixels where `gradient`, the gradient magnitude of the float `image`, is a local maximum along the
  /// gradient direction (Canny, 1986).
  virtual BitMask suppress_non_maxima(const AnyImage& image, const BitMask& valid, const Image<float>& gradient) = 0;
  /// Interpolates linearly between the centres of cells that are `factor` pixels wide.
  virtual Image<float> upsample_bilinear(const Image<float>& cells, int factor, Size size) = 0;
  /// For one pixel in each square of side `cell_size`: the absolute difference from its window's mean, or -1 if the
  /// pixel is invalid.
  virtual Image<float> sample_residuals(const AnyImage& image, const BitMask& valid, int radius, int cell_size) = 0;
  /// Contrast-limited adaptive histogram equalisation.
  virtual AnyImage equalise_histogram(const AnyImage& image, const BitMask& valid, const ClaheSettings& settings) = 0;

  /// `image` has the size `warp.source_size`, and is finite where it is `valid`. Pixels outside it become 0.
  virtual AnyImage warp_image(const AnyImage& image, const BitMask& valid, const Warp& warp) = 0;
  /// Takes each bit from the nearest pixel; those outside `mask` are clear. A null `mask` is full.
  virtual BitMask warp_mask(const BitMask& mask, const Warp& warp) = 0;

  virtual uint64_t count_set_pixels(const BitMask& mask) = 0;
  virtual ValueRange compute_value_range(const AnyImage& image, const BitMask& valid) = 0;
  virtual Energy compute_energy(const Image<float>& image, const BitMask& valid) = 0;

  /// Area averages when zoomed out, the nearest pixel when zoomed in. NaN where a sample covers no valid pixel.
  virtual Image<float> sample_viewport(const AnyImage& image, const BitMask& valid, const Viewport& viewport) = 0;
  /// The fraction of each sample that the mask covers, scaled to [0, 255]. Up to a zoom of 1/4, a sample
  /// covers the pixels whose centres it holds.
  virtual Image<uint8_t> sample_viewport(const BitMask& mask, const Viewport& viewport) = 0;
  /// Reads the pixels at `pixel_indices`, each y * pitch + x.
  virtual Array<float> gather_pixels(const AnyImage& image, const Array<uint32_t>& pixel_indices) = 0;

  /// The channels have the same size and pixel type.
  virtual AnyImage compute_stain_density(const std::array<AnyImage, 3>& rgb, const StainDensity& density) = 0;
  /// `factor` times the five-point Laplacian.
  virtual Image<float> compute_laplacian(const Image<float>& image, float factor) = 0;
};

}  // namespace limen
