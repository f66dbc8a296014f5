#pragma once

#include "gpu/filters/family.hpp"
#include "gpu/ops/masked_filters.hpp"

namespace limen {

inline constexpr double max_sigma = 100;

struct Gaussian : GrayFilter<Gaussian> {
  static constexpr StepInfo info{"gaussian", "Gaussian blur", "Smooths noise before thresholding",
                                 "Convolves with exp(-d² / 2 sigma²), cut at four sigma and normalised.",
                                 "smooth, denoise, GaussianBlur"};
  static constexpr int offset_factor = 1;

  float sigma = 2;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.sigma, Param{"sigma", 0, max_sigma, "The width of the blur, in pixels", Scale::logarithmic});
  }

  AnyImage apply_filter(const GrayImage& gray) const {
    return apply_gaussian_blur(gray.get_image(), gray.get_valid_mask(), sigma);
  }
};

}  // namespace limen
