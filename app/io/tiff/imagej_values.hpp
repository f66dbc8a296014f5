#pragma once

#include <optional>
#include <string_view>

#include "app/io/image_info.hpp"

namespace limen {

/// ImageJ's function from stored integers to calibrated values, such as Hounsfield units.
class ValueCalibration {
 public:
  /// Returns `std::nullopt` unless `description` calibrates the sample format of `stored`; ImageJ supports only gray
  /// samples of 8 to 16 bits. `is_inverted` means that zero is displayed as white.
  static std::optional<ValueCalibration> parse_calibration(std::string_view description, const ImageInfo& stored,
                                                           bool is_inverted);

  const std::string& get_unit() const { return unit_; }
  /// Replaces each channel of `image` with its calibrated float values.
  void calibrate_image(MultiChannelImage& image) const;

 private:
  std::string unit_;
  /// Indexed by stored value, plus 32768 for signed samples, as in ImageJ.
  std::vector<float> table_;
};

}  // namespace limen
