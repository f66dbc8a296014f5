#pragma once

#include "gpu/filters/prepare/gaussian.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {

struct DifferenceOfGaussians : GrayFilter<DifferenceOfGaussians> {
  static constexpr StepInfo info{"dog", "Difference of Gaussians", "Brings out bright spots of a certain size",
                                 "gaussian(narrow) - gaussian(wide), as float.", "band pass, Mexican hat, LoG"};

  float narrow_sigma = 1;
  float wide_sigma = 4;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.narrow_sigma, Param{"narrow", 0, max_sigma, "The sigma that removes noise", Scale::logarithmic});
    field(self.wide_sigma, Param{"wide", 0, max_sigma, "The sigma that removes the background", Scale::logarithmic});
  }

  AnyImage apply_filter(const GrayImage& gray) const {
    const AnyImage image = convert_to_float(gray.get_image());
    return apply_gaussian_blur(image, gray.get_valid_mask(), narrow_sigma) -
           apply_gaussian_blur(image, gray.get_valid_mask(), wide_sigma);
  }
};

struct Gradient : GrayFilter<Gradient> {
  static constexpr StepInfo info{
      "gradient", "Gradient magnitude", "Brings out edges and texture",
      "The length of the 3 x 3 Sobel gradient over 8, as float: the slope in values per pixel.", "Sobel, find edges"};

  AnyImage apply_filter(const GrayImage& gray) const {
    return gray.get_backend().get_pixel_ops().compute_gradient(gray.get_image(), gray.get_valid_mask());
  }
};

}  // namespace limen
