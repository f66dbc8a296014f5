#pragma once

#include <memory>
#include <string>

#include "app/base/output_file.hpp"
#include "app/io/image_info.hpp"
#include "gpu/analysis/outline_tracer.hpp"
#include "gpu/core/warp.hpp"

namespace limen {

/// What the outlines of one plane have in common.
struct OutlinePlane {
  const ImageInfo* source;
  /// From 0.
  int index;
  /// Holds no character that JSON or XML would escape.
  std::string layer_name;
  /// Of the result.
  Size size;
  PixelSize pixel_size;
  /// From positions in the result to those in the stored image.
  AffineMap to_stored;

  /// Such as "nuclei-12", or "nuclei-3-12" on plane 3 of a stack.
  std::string format_object_name(uint32_t object_number) const;
};

/// Writes one format. Throws Error.
class OutlineWriter {
 public:
  OutlineWriter() = default;
  OutlineWriter(const OutlineWriter&) = delete;
  OutlineWriter& operator=(const OutlineWriter&) = delete;
  virtual ~OutlineWriter() = default;

  virtual void begin_plane(const OutlinePlane& /*plane*/) {}
  virtual void add_object(const OutlinePlane& plane, uint32_t object_number, const ObjectOutline& outline) = 0;
  /// Stores `signature`, which needs no escaping, within a few bytes of the file's end.
  virtual void finish_file(const std::string& signature) = 0;
};

// Each writer keeps a reference to `file`.

/// A FeatureCollection for QuPath, in the stored image's pixels.
std::unique_ptr<OutlineWriter> make_geojson_writer(OutputFile& file);
/// A ZIP archive for ImageJ's ROI Manager, in the stored image's pixels.
std::unique_ptr<OutlineWriter> make_roi_set_writer(OutputFile& file);
/// A drawing of one plane, in the result's pixels.
std::unique_ptr<OutlineWriter> make_svg_writer(OutputFile& file);

}  // namespace limen
