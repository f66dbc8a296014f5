#pragma once

#include "gpu/filters/local/local_threshold.hpp"
#include "gpu/filters/sample/exclusion.hpp"
#include "gpu/kernels/pixel/pointwise.hpp"

namespace limen {

/// Thresholds each blob at a fraction of its peak height, so that dim and bright nuclei get the same outline.
struct Blobs : LocalFamily<Blobs> {
  static constexpr StepInfo info{
      "blobs", "Blobs", "Nuclei and other spots of any brightness, on uneven light",
      "With r half the diameter: the background is the averaged opening by a square of radius largest x r, and a peak "
      "is the greatest height above it within 0.65 r. Pixels, blurred by 0.06 r or more if noisy, are selected above "
      "edge x peak and above faintest x the typical object's height, where the peak stands out from the noise at that "
      "size. An image is empty if even its highest peak is too faint for its size. The automatic diameter is where "
      "differences of Gaussians are strongest.",
      "spot detection, IdentifyPrimaryObjects"};

  float edge_fraction = 0.4F;
  float min_height_fraction = 0.23F;
  float max_diameter_ratio = 2.2F;
  std::optional<float> diameter;
  std::optional<Foreground> foreground = Foreground::bright;
  Exclusion exclusion = Exclusion::padding;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.edge_fraction,
          Param{"edge", 0.05, 0.95, "Where the outline lies, as a share of each object's height"}.copy_with_role(
              Role::primary));
    field(self.min_height_fraction,
          Param{"faintest", 0, 1, "The dimmest object to find, as a share of the typical one"});
    field(self.max_diameter_ratio,
          Param{"largest", 1, 20, "The widest object or clump, in diameters", Scale::logarithmic});
    field(self.diameter, Param{"diameter", 2, 800, "The typical object's width, in pixels", Scale::logarithmic});
    field(self.foreground, polarity_param);
    field(self.exclusion, exclusion_param);
  }

  /// Detection limits derived from the noise and the objects' heights above the background.
  struct DetectionLimits {
    DetectionLimits(const GrayImage& gray, const GrayImage& coarse, int factor, const GrayImage& heights, float radius);

    bool has_blobs;
    float min_peak_height;
    float typical_height;
  };

  void apply_step(StepResult& step_result) const;
  // These require `foreground` and `diameter` to be set.
  BitMask select_foreground(const GrayImage& gray) const;
  AnyImage compute_surface(const GrayImage& gray) const;

 private:
  /// For the image with bright objects.
  struct Levels {
    /// Null if there is no blob.
    AnyImage image;
    /// The blur of the values that are compared with `image`.
    float sigma = 0;
  };

  Rescale get_polarity_rescale() const { return {0, foreground == Foreground::bright ? 1.F : -1.F}; }
  Levels compute_levels(const GrayImage& gray) const;
};

}  // namespace limen
