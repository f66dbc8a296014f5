#include "gpu/filters/local/filtered_level.hpp"

#include "gpu/filters/point_rules.hpp"
#include "gpu/filters/prepare/background.hpp"
#include "gpu/kernels/pixel/formulas.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {

BitMask select_by_midpoint(const MidpointOperands& operands, MidpointRule rule) {
  return operands[0].get_backend().get_rule_ops().apply_point_rule(operands, rule);
}

AnyImage compute_midpoint_levels(const MidpointOperands& operands, MidpointRule rule) {
  return operands[0].get_backend().get_pixel_ops().evaluate_formula(convert_to_float(operands[1]),
                                                                    convert_to_float(operands[2]), MidpointLevel{rule});
}

MidpointOperands make_midrange_operands(const GrayImage& gray, int radius) {
  return {gray.get_image(), compute_window_extremum(gray.get_image(), gray.get_valid_mask(), radius, Extremum::minimum),
          compute_window_extremum(gray.get_image(), gray.get_valid_mask(), radius, Extremum::maximum)};
}

MidpointOperands LocalGaussian::make_operands(const GrayImage& gray) const {
  const AnyImage image = convert_to_float(gray.get_image());
  const AnyImage level = apply_gaussian_blur(image, gray.get_valid_mask(), float(radius) / 3);
  return {image, level, level};
}

MidpointOperands LocalMedian::make_operands(const GrayImage& gray) const {
  const AnyImage level =
      gray.get_backend().get_window_ops().apply_median_filter(gray.get_image(), gray.get_valid_mask(), radius);
  return {gray.get_image(), level, level};
}

}  // namespace limen
