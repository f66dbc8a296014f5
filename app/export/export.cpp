#include "app/export/export.hpp"

#include <format>

#include "app/base/text.hpp"
#include "app/export/no_data.hpp"
#include "app/export/outline_export.hpp"
#include "app/export/picture_rasters.hpp"
#include "app/export/rasters.hpp"
#include "app/export/step_result_pixels.hpp"
#include "app/io/image_file.hpp"
#include "app/io/png/png_writer.hpp"
#include "app/io/tiff/imagej.hpp"
#include "app/io/tiff/tiff_writer.hpp"
#include "app/io/units.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

bool has_png_extension(const std::filesystem::path& path) {
  return convert_to_lower_case(path.extension().native()) == ".png";
}

/// Returns the DPI of `source`, unless `size` has another origin and can be converted to DPI.
std::optional<Dpi> choose_output_dpi(const PixelSize& size, const PlaneScale& source) {
  const bool is_from_dpi = source.dpi && size == get_print_pixel_size(source);
  return is_from_dpi || !convert_pixel_size_to_dpi(size) ? source.dpi : convert_pixel_size_to_dpi(size);
}

/// Converts `size` to a unit that ImageJ and Limen read back from the resolution tags. The tags are ratios of 32-bit
/// integers, which limits their range, and an integer number of pixels per inch is read as a print resolution.
PixelSize convert_to_imagej_unit(const PixelSize& size) {
  const std::optional<double> metres = get_metres_per_unit(size.unit);
  const bool is_in_range = std::min(size.width, size.height) >= 1e-5 && std::max(size.width, size.height) <= 1e5;
  const bool is_print_size = size.unit == "in" && is_imagej_print_resolution({1 / size.width, 1 / size.height});
  if (!metres || (is_in_range && !is_print_size)) return size;
  if (size.width * *metres < 1) return make_metric_pixel_size(size.width * *metres, size.height * *metres);
  const std::string unit = size.width * *metres < 1000 ? "m" : "km";
  return {convert_length(size.width, size.unit, unit), convert_length(size.height, size.unit, unit), unit};
}

/// Wraps 16-bit `labels`, read back from a file, as a 32-bit raster.
Raster make_32_bit_label_raster(const MultiChannelImage& labels) {
  const auto fill_row = [image = std::get<Image<uint16_t>>(labels.channels[0])](int y, uint8_t* row) {
    std::copy_n(image.get_view().get_row(y), image.get_size().width, reinterpret_cast<uint32_t*>(row));
  };
  return {.size = labels.get_size(), .bits_per_sample = 32, .fill_row = fill_row};
}

}  // namespace

OutputKind get_outline_kind(const std::filesystem::path& path) {
  const std::string extension = convert_to_lower_case(path.extension().native());
  if (extension == ".geojson") return OutputKind::geojson;
  if (extension == ".zip") return OutputKind::roi_set;
  if (extension == ".svg") return OutputKind::svg;
  throw FileError(path, "the outlines file's name must end in .geojson (QuPath), .zip (ImageJ) or .svg");
}

void check_export_format(OutputKind output, const std::filesystem::path& path, int plane_count) {
  if (is_outline_kind(output)) {
    if (get_outline_kind(path) != OutputKind::svg || plane_count == 1) return;
    throw FileError(path,
                    std::format("SVG cannot hold {} planes; use .geojson or .zip, or choose one plane", plane_count));
  }
  const std::string extension = convert_to_lower_case(path.extension().native());
  if (extension == ".tif" || extension == ".tiff") return;
  if (!has_png_extension(path)) {
    throw FileError(path, std::format("the {} file's name must end in .tif or .png", get_kind_name(output)));
  }
  if (plane_count > 1) {
    throw FileError(path, std::format("PNG cannot hold {} planes; use .tif, or choose one plane", plane_count));
  }
}

class ImageExport::State {
 public:
  State(OutputKind output, const std::filesystem::path& path, ImageInfo source, int plane_count,
        const InputFiles& inputs, int first_plane, std::string software)
      : output_(output),
        path_(path),
        source_(std::move(source)),
        plane_count_(plane_count),
        first_plane_(first_plane),
        software_(std::move(software)),
        file_(std::make_unique<OutputFile>(path, inputs)) {}

  void add_plane(const StepResult& step_result) {
    if (output_ != OutputKind::image && !step_result.mask) {
      throw Error(std::format("there is no {} without a threshold step", get_kind_name(output_)));
    }
    if (output_ == OutputKind::labels && label_bits_ == 16 && step_result.mask.get_label_map().count > UINT16_MAX)
      widen_labels();
    const Raster raster = make_output_raster(step_result);
    PlaneScale scale = source_.get_plane_scale(first_plane_ + int(scales_.size()));
    if (scale.dpi && step_result.get_warp().swaps_axes) std::swap(scale.dpi->x, scale.dpi->y);
    scales_.push_back(make_tiff_scale(step_result.pixel_size, scale));
    if (!has_png_extension(path_)) return add_page(raster, scales_.back());
    if (raster.bits_per_sample == 32) {
      throw Error(output_ == OutputKind::labels ? "PNG cannot hold more than 65535 labels; use .tif"
                                                : "PNG cannot hold float pixels; use .tif");
    }
    write_png(*file_, raster, choose_output_dpi(step_result.pixel_size, scale), step_result.pixel_size, software_);
  }

  void commit_file(IfExists if_exists) {
    if (std::ssize(scales_) != plane_count_)
      throw std::logic_error("ImageExport: the number of add_entry() calls differs from plane_count");
    tiff_.reset();
    file_->commit_file(if_exists);
  }

 private:
  Raster make_output_raster(const StepResult& step_result) const {
    const BitMask& mask = step_result.mask.get_bits();
    switch (output_) {
      case OutputKind::image:
      case OutputKind::truncate:
        return make_marked_gray_raster(
            output_ == OutputKind::image ? restore_value_offset(step_result) : truncate_at_threshold(step_result),
            step_result.gray.get_valid_mask(), step_result.unfiltered.get_valid_mask(), source_.no_data);
      case OutputKind::to_zero: return make_gray_raster(zero_background(step_result), {});
      case OutputKind::cutout: return make_cutout_raster(step_result);
      case OutputKind::inverted: return make_mask_raster(~mask);
      case OutputKind::mask: return make_mask_raster(mask);
      case OutputKind::bitonal: return make_bitonal_raster(select_black_pixels(step_result));
      case OutputKind::labels: return make_label_raster(step_result.mask.get_label_map(), label_bits_);
      case OutputKind::geojson:
      case OutputKind::roi_set:
      case OutputKind::svg: throw std::logic_error("ImageExport: outlines have no raster");
      case OutputKind::overlay: break;
    }
    return make_picture_raster(get_original_channels(step_result), step_result.unfiltered.get_valid_mask(), mask,
                               MaskStyle::tint);
  }

  TiffScale make_tiff_scale(const PixelSize& size, const PlaneScale& source) const {
    TiffScale scale{choose_output_dpi(size, source), true, {}};
    // An ImageJ description applies one scale and shape to all pages, and disables the white-is-zero inversion
    // and the alpha channel.
    const bool has_uniform_planes = plane_count_ == 1 || (source_.is_uniform && source_.plane_scales.empty());
    if (output_ == OutputKind::bitonal || output_ == OutputKind::cutout || !has_uniform_planes) return scale;

    ImageJDescription description;
    description.image_count = plane_count_;
    description.frame_count = plane_count_ == source_.get_plane_count() ? source_.frame_count : 1;
    description.slice_count = plane_count_ / description.frame_count;
    if (description.frame_count > 1) description.frame_interval = source.calibration.frame_interval;
    if (size.unit != "px") {
      const PixelSize stored = convert_to_imagej_unit(size);
      scale = {Dpi{1 / stored.width, 1 / stored.height}, false, {}};
      description.unit = stored.unit;
      if (const auto spacing = source.calibration.pixel_size.depth) {
        description.slice_spacing = convert_length(*spacing, source.calibration.pixel_size.unit, stored.unit);
      }
    } else if (plane_count_ > 1 && (source_.is_z_stack || description.frame_count > 1)) {
      // With a description present, ImageJ would interpret a print resolution as pixels per unit.
      scale.resolution.reset();
    } else {
      return scale;
    }
    if (scales_.empty()) scale.description = description.format_description();
    return scale;
  }

  void add_page(const Raster& raster, const TiffScale& scale) {
    if (!tiff_) tiff_.emplace(*file_, raster.get_row_byte_count() * raster.size.height * plane_count_, software_);
    tiff_->add_page(raster, scale);
  }

  /// All pages of a stack must have the same bit depth, so existing pages are rewritten with 32 bits.
  void widen_labels() {
    label_bits_ = 32;
    if (scales_.empty()) return;
    tiff_.reset();
    const std::unique_ptr<OutputFile> previous_file = std::exchange(file_, std::make_unique<OutputFile>(path_));
    const ImageFile previous_image(previous_file->get_temporary_path());
    for (int plane = 0; plane < std::ssize(scales_); ++plane)
      add_page(make_32_bit_label_raster(previous_image.decode_plane(plane)), scales_[plane]);
  }

  OutputKind output_;
  std::filesystem::path path_;
  ImageInfo source_;
  int plane_count_;
  int first_plane_;
  std::string software_;
  int label_bits_ = 16;
  /// One entry per plane added so far.
  std::vector<TiffScale> scales_;
  std::unique_ptr<OutputFile> file_;
  std::optional<TiffWriter> tiff_;
};

ImageExport::ImageExport(OutputKind output, const std::filesystem::path& path, const ImageInfo& source, int plane_count,
                         const InputFiles& inputs, int first_plane, const std::optional<Provenance>& provenance)
    : path_(path) {
  check_export_format(output, path, plane_count);
  InputFiles(source.companion_files).check_not_overwritten(path);
  if (is_outline_kind(output)) {
    outlines_ = std::make_unique<OutlineExport>(path, inputs, source, first_plane, provenance);
    return;
  }
  state_ = std::make_unique<State>(output, path, source, plane_count, inputs, first_plane,
                                   provenance ? provenance->format_text(get_kind_name(output), path) : "");
}

ImageExport::~ImageExport() = default;

void ImageExport::add_entry(const StepResult& step_result) {
  call_with_path_context(path_,
                         [&] { outlines_ ? outlines_->add_plane(step_result) : state_->add_plane(step_result); });
}

void ImageExport::commit_file(IfExists if_exists) {
  call_with_path_context(path_,
                         [&] { outlines_ ? outlines_->commit_file(if_exists) : state_->commit_file(if_exists); });
}

void export_plane(OutputKind output, const std::filesystem::path& path, const StepResult& step_result,
                  const ImageInfo& source, const InputFiles& inputs, int plane) {
  ImageExport exporter(output, path, source, 1, inputs, plane);
  exporter.add_entry(step_result);
  exporter.commit_file();
}

}  // namespace limen
