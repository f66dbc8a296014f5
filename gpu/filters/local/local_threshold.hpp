#pragma once

#include "gpu/filters/family.hpp"
#include "gpu/ops/rule_ops.hpp"
#include "gpu/ops/window_ops.hpp"

namespace limen {

inline constexpr Param radius_param{"radius", 1, max_window_radius, "Half the window's width, in pixels",
                                    Scale::logarithmic};
inline constexpr Param offset_param =
    Param{"offset", -unbounded, unbounded, "How far a pixel must stand out; auto is 5 times the noise",
          Scale::intensity_difference}
        .copy_with_role(Role::primary);
inline constexpr Param deviation_floor_param{"contrast", 0, unbounded,
                                             "Windows with a lower deviation are background; auto is twice the noise",
                                             Scale::intensity_difference};

/// The value of zero intensity, for methods that compute ratios: 0, or the minimum if that is negative.
float get_black_level(const GrayImage& gray);
/// A difference that exceeds the noise: `sigmas` times its deviation. Positive even for a noise-free image.
float compute_noise_margin(const GrayImage& gray, float sigmas);

/// Sets the mask and the surface from `resolved`, a local threshold whose automatic parameters are set, on `gray`.
void apply_local_threshold(StepResult& step_result, const auto& resolved, const GrayImage& gray) {
  record_resolved_values(step_result, resolved);
  set_mask(step_result, resolved.select_foreground(gray));
  step_result.compute_surface = [resolved, gray] { return resolved.compute_surface(gray); };
}

/// CRTP hooks, called only for a non-constant image: `BitMask select_foreground(const GrayImage&) const`; `AnyImage
/// compute_surface(const GrayImage&) const`, see StepResult; and optionally `void adapt_to_image(const GrayImage&)`,
/// which first resolves the parameters that depend on global image statistics.
template <class Derived>
struct LocalFamily : FilterBase<Derived, Family::local> {
  void adapt_to_image(const GrayImage& /*gray*/) {}

  void apply_step(StepResult& step_result) const {
    if (step_result.gray.get_value_range().get_width() == 0) return set_empty_mask(step_result);
    Derived resolved = this->get_derived();
    resolved.adapt_to_image(step_result.gray);
    apply_local_threshold(step_result, resolved, step_result.gray);
  }
};

/// A local threshold with a user-specified window radius.
template <class Derived>
struct LocalThreshold : LocalFamily<Derived> {
  int radius = 25;
  Foreground foreground = Foreground::bright;

  /// Converts `distance` toward the foreground to a signed offset: negated for a dark foreground.
  constexpr float apply_polarity(float distance) const {
    return foreground == Foreground::bright ? distance : -distance;
  }
};

/// A threshold from the mean and deviation of each pixel's window; the step itself is the kernel's functor. CRTP hook:
/// `float compute_level(WindowStats) const`, callable on the device.
template <class Derived>
struct WindowRule : LocalThreshold<Derived> {
  static constexpr bool uses_deviation = true;

  LIMEN_HOST_DEVICE bool operator()(WindowStats window) const {
    return (window.value > this->get_derived().compute_level(window)) == (this->foreground == Foreground::bright);
  }

  BitMask select_foreground(const GrayImage& gray) const {
    return gray.get_backend().get_rule_ops().apply_window_rule(gray.get_image(), make_image_window(gray, this->radius),
                                                               this->get_derived());
  }
  AnyImage compute_surface(const GrayImage& gray) const {
    return gray.get_backend().get_rule_ops().compute_window_levels(
        gray.get_image(), make_image_window(gray, this->radius), this->get_derived());
  }
};

}  // namespace limen
