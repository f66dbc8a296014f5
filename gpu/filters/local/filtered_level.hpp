#pragma once

#include "gpu/filters/local/local_threshold.hpp"
#include "gpu/filters/prepare/gaussian.hpp"
#include "gpu/filters/prepare/median.hpp"
#include "gpu/kernels/pixel/midpoint_rule.hpp"

namespace limen {

// Local thresholds whose level is a filtered copy of the image.

/// The image and the two whose midpoint it is compared with, all of one pixel type.
using MidpointOperands = std::array<AnyImage, 3>;

BitMask select_by_midpoint(const MidpointOperands& operands, MidpointRule rule);
AnyImage compute_midpoint_levels(const MidpointOperands& operands, MidpointRule rule);
MidpointOperands make_midrange_operands(const GrayImage& gray, int radius);

/// CRTP hooks: `MidpointOperands make_operands(const GrayImage&) const`, and `MidpointRule make_rule() const`.
template <class Derived>
struct MidpointThreshold : LocalThreshold<Derived> {
  BitMask select_foreground(const GrayImage& gray) const {
    return select_by_midpoint(this->get_derived().make_operands(gray), this->get_derived().make_rule());
  }
  AnyImage compute_surface(const GrayImage& gray) const {
    return compute_midpoint_levels(this->get_derived().make_operands(gray), this->get_derived().make_rule());
  }
};

template <class Derived>
struct OffsetThreshold : MidpointThreshold<Derived> {
  std::optional<float> offset;

  void adapt_to_image(const GrayImage& gray) {
    if (!offset) offset = compute_noise_margin(gray, 5);
  }
  MidpointRule make_rule() const { return {this->apply_polarity(*offset), 0, this->foreground == Foreground::bright}; }
};

struct LocalGaussian : OffsetThreshold<LocalGaussian> {
  static constexpr StepInfo info{
      "local-gaussian", "Local Gaussian", "Like the local mean, with smoother outlines",
      "level = the Gaussian blur with sigma = radius / 3, moved by offset toward the foreground.",
      "adaptive threshold, adaptiveThreshold, threshold_local"};

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.radius, Param{"radius", 1, 3 * max_sigma, "Three sigma of the blur, in pixels", Scale::logarithmic});
    field(self.offset, offset_param);
    field(self.foreground, foreground_param);
  }

  MidpointOperands make_operands(const GrayImage& gray) const;
};

struct LocalMedian : OffsetThreshold<LocalMedian> {
  static constexpr StepInfo info{"local-median", "Local median", "Small objects beside strong edges",
                                 "level = the window's median, moved by offset toward the foreground.",
                                 "adaptive threshold"};

  constexpr LocalMedian() { radius = 15; }

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.radius, median_radius_param);
    field(self.offset, offset_param);
    field(self.foreground, foreground_param);
  }

  MidpointOperands make_operands(const GrayImage& gray) const;
};

struct MidGray : OffsetThreshold<MidGray> {
  static constexpr StepInfo info{
      "mid-gray", "Mid-gray", "Cuts each edge at half its height",
      "level = (lowest + highest) / 2 of the window, moved by offset toward the foreground."};

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.radius, radius_param);
    field(self.offset, offset_param);
    field(self.foreground, foreground_param);
  }

  MidpointOperands make_operands(const GrayImage& gray) const { return make_midrange_operands(gray, radius); }
};

/// Bernsen (1986).
struct Bernsen : MidpointThreshold<Bernsen> {
  static constexpr StepInfo info{
      "bernsen", "Bernsen", "Mid-gray that ignores flat areas",
      "level = (lowest + highest) / 2 of the window; nothing is selected where highest - lowest "
      "< contrast."};

  std::optional<float> contrast;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.radius, radius_param.copy_with_role(Role::primary));
    field(self.contrast, Param{"contrast", 0, unbounded, "Flatter windows are background; auto is 12 times the noise",
                               Scale::intensity_difference});
    field(self.foreground, foreground_param);
  }

  void adapt_to_image(const GrayImage& gray) {
    if (!contrast) contrast = compute_noise_margin(gray, 12);
  }
  MidpointRule make_rule() const { return {0, *contrast, foreground == Foreground::bright}; }
  MidpointOperands make_operands(const GrayImage& gray) const { return make_midrange_operands(gray, radius); }
};

}  // namespace limen
