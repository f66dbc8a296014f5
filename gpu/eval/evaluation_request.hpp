#pragma once

#include <memory>
#include <optional>

#include "gpu/dispatch/backends.hpp"
#include "gpu/eval/image_source.hpp"
#include "gpu/recipe/recipe.hpp"

namespace limen {

/// Everything that decides a result. It is a value, so another thread can use a copy while the user edits the original.
struct EvaluationRequest {
  /// Null in a request that is a template for many images.
  std::shared_ptr<const ImageSource> image;
  Recipe recipe = {};
  /// From 0. std::nullopt is every plane, or the first where only one is evaluated.
  std::optional<int> plane = {};
  /// From 0. Without it, RGB becomes gray and other images give their first channel.
  std::optional<int> channel = {};
  /// Overrides the image's calibration.
  std::optional<PixelSize> pixel_size = {};
  /// Without `pixel_size`: whether each plane's print resolution is its pixel size.
  bool adopts_dpi = false;
  BackendChoice backend = BackendChoice::automatic;

  int get_requested_plane_count() const { return plane ? 1 : image->get_plane_count(); }

  /// The scale of a plane of `image`, after the overrides. Throws Error if it adopts a missing print resolution.
  ImageScale get_plane_scale(int plane_index) const {
    if (!pixel_size && !adopts_dpi) return image->get_plane_scale(plane_index);
    const PixelSize size = pixel_size ? *pixel_size : image->get_dpi_pixel_size(plane_index);
    return {size, size};
  }

  bool operator==(const EvaluationRequest&) const = default;
};

}  // namespace limen
