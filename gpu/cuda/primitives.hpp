#pragma once

#include <memory>

#include "gpu/cuda/driver.hpp"
#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/pixel_ops.hpp"
#include "gpu/ops/rule_ops.hpp"
#include "gpu/ops/window_ops.hpp"

namespace limen::cuda {

std::unique_ptr<Driver> make_driver(std::unique_ptr<RuleOps> rule_ops);
std::unique_ptr<PixelOps> make_pixel_ops(Backend& backend);
std::unique_ptr<ObjectOps> make_object_ops();

/// Each member function is defined in a separate source file.
class Windows final : public WindowOps {
 public:
  std::vector<uint32_t> count_bins(const AnyImage& image, const BitMask& valid, Binning binning) override;
  AnyImage convolve(const AnyImage& image, std::span<const float> weights) override;
  Image<float> window_statistic(const AnyImage& image, const Window& window, Statistic statistic) override;
  AnyImage extreme(const AnyImage& image, int radius, Extreme which) override;
  AnyImage median(const AnyImage& image, const BitMask& valid, int radius) override;
  Image<float> distances(const BitMask& mask, double aspect) override;
  BitMask morph(const BitMask& mask, const Footprint& footprint, Morph direction) override;
};

}  // namespace limen::cuda
