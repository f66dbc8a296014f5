#pragma once

#include "gpu/algorithms/pixel_selection.hpp"
#include "gpu/filters/point_rules.hpp"
#include "gpu/filters/window_rules.hpp"
#include "gpu/ops/operand_checks.hpp"
#include "gpu/ops/rule_ops.hpp"
#include "gpu/ops/window_ops.hpp"

namespace limen {

template <class Rule>
struct WindowLevel {
  Rule rule;

  LIMEN_HOST_DEVICE float operator()(float mean, float deviation, float count) const {
    return rule.compute_level({0, mean, deviation, int(count)});
  }
};

/// Passes each filter's concrete type to a back end's templated kernels. `WindowKernel::select_by_rule()` runs a rule
/// on one typed image.
template <class Executor, class WindowKernel>
class RuleOpsImpl final : public RuleOps {
 public:
  BitMask apply_point_rule(const std::array<AnyImage, 3>& images, const AnyPointRule& rule) override {
    check_same_type(images[0], images[1], images[2]);
    return std::visit(
        [&]<class T>(const Image<T>& first, const auto& predicate) {
          return select_pixels<Executor>(predicate, first, std::get<Image<T>>(images[1]),
                                         std::get<Image<T>>(images[2]));
        },
        images[0], rule);
  }

  BitMask apply_window_rule(const AnyImage& image, const Window& window, const AnyLocalRule& rule) override {
    check_operands(image);
    BitMask mask(image.get_backend(), image.get_size());
    std::visit(
        [&](const auto& typed, const auto& concrete) {
          WindowKernel::select_by_rule(typed.get_view(), window, concrete, mask.get_view());
        },
        image, rule);
    return mask;
  }

  Image<float> compute_window_levels(const AnyImage& image, const Window& window, const AnyLocalRule& rule) override {
    check_operands(image);
    WindowOps& window_ops = image.get_backend().get_window_ops();
    const Image<float> means = window_ops.compute_window_statistic(image, window, Statistic::mean);
    const Image<float> deviations = window_ops.compute_window_statistic(image, window, Statistic::deviation);
    const Image<float> counts = window_ops.compute_window_statistic(image, window, Statistic::count);
    Image<float> levels(image.get_backend(), image.get_size());
    std::visit(
        [&]<class Rule>(const Rule& concrete) {
          Executor::map_elements(levels.get_view().data, image.get_size().get_padded_pixel_count(),
                                 WindowLevel<Rule>{concrete}, means.get_view().data, deviations.get_view().data,
                                 counts.get_view().data);
        },
        rule);
    return levels;
  }
};

}  // namespace limen
