#pragma once

#include <memory>

#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/pixel_ops.hpp"
#include "gpu/ops/rule_ops.hpp"
#include "gpu/ops/window_ops.hpp"

namespace limen::cpu {

std::unique_ptr<Backend> make_backend(std::unique_ptr<RuleOps> rule_ops);
std::unique_ptr<PixelOps> make_pixel_ops(Backend& backend);
std::unique_ptr<ObjectOps> make_object_ops();

/// Each member function is defined in a separate source file.
class WindowOpsImpl final : public WindowOps {
 public:
  std::vector<uint32_t> count_bins(const AnyImage& image, const BitMask& valid, Binning binning) override;
  AnyImage convolve_image(const AnyImage& image, std::span<const float> weights) override;
  Image<float> compute_window_statistic(const AnyImage& image, const Window& window, Statistic statistic) override;
  AnyImage apply_extremum_filter(const AnyImage& image, int radius, Extremum extremum) override;
  AnyImage apply_median_filter(const AnyImage& image, const BitMask& valid, int radius) override;
  Image<float> compute_distance_transform(const BitMask& mask, double aspect) override;
  BitMask apply_morphology(const BitMask& mask, const Footprint& footprint, MorphOp operation) override;
};

}  // namespace limen::cpu
