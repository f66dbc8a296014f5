#pragma once

#include <array>

#include "gpu/core/bit_mask.hpp"
#include "gpu/core/image.hpp"
#include "gpu/kernels/window/window_sums.hpp"

namespace limen {

/// The variants of filters that are a kernel's functor. gpu/filters/{point,window}_rules.hpp define them.
struct AnyPointRule;
struct AnyLocalRule;

/// The kernels that are instantiated for filter types. gpu/dispatch implements them over each back end's templates, so
/// that the back ends depend on no filter.
class RuleOps {
 public:
  virtual ~RuleOps() = default;

  /// The pixels whose three values satisfy `rule`. The images have the same size and pixel type.
  virtual BitMask apply_point_rule(const std::array<AnyImage, 3>& images, const AnyPointRule& rule) = 0;
  /// The pixels that `rule` selects, given the statistics of the window around each. The border is mirrored.
  virtual BitMask apply_window_rule(const AnyImage& image, const Window& window, const AnyLocalRule& rule) = 0;
  /// The level that apply_window_rule() compares each pixel with.
  virtual Image<float> compute_window_levels(const AnyImage& image, const Window& window, const AnyLocalRule& rule) = 0;
};

}  // namespace limen
