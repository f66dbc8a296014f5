#include <algorithm>

#include "app/base/file_error.hpp"
#include "app/io/decoder.hpp"
#include "app/io/pixels/validity.hpp"
#include "app/io/pixels/wide_integers.hpp"
#include "app/io/tiff/imagej.hpp"
#include "app/io/tiff/imagej_colours.hpp"
#include "app/io/tiff/imagej_values.hpp"
#include "app/io/tiff/ome.hpp"
#include "app/io/tiff/row_pages.hpp"
#include "app/io/tiff/slides.hpp"
#include "app/io/tiff/tifffile_series.hpp"
#include "app/io/units.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

/// Returns the element count of the UIC2 tag, or 0 if it is absent.
uint32_t get_metamorph_plane_count(const TiffHandle& tiff) {
  uint32_t count = 0;
  const void* values = nullptr;
  TIFFGetField(tiff.get_handle(), 33629, &count, &values);
  return count;
}

/// MetaMorph stacks, and ImageJ stacks over 4 GB, have one directory for all pages.
void add_pages_without_directories(const InputFile& file, const TiffHandle& tiff,
                                   const std::optional<ImageJDescription>& imagej, std::vector<PageEntry>& pages) {
  const uint64_t count = imagej ? imagej->image_count : get_metamorph_plane_count(tiff);
  if (count <= 1 || pages.size() > 1) return;
  if (imagej) {
    // A program that saves one page of a stack may keep ImageJ's description.
    const Encoding encoding = TiffPage(tiff, {true, true}).encoding;
    const uint64_t start = TIFFGetStrileOffset(tiff.get_handle(), 0);
    const uint64_t end = start + encoding.get_row_byte_count(encoding.size.width) * encoding.size.height;
    if (pages[0].address.directory_offset > start || file.get_size() == end) return;
  }
  std::vector<PageEntry> stack = list_contiguous_pages(file, pages[0], count);
  if (stack.empty() && !imagej) throw_unsupported_feature("a compressed MetaMorph stack");
  if (!stack.empty()) pages = std::move(stack);
}

void require_last_block(const InputFile& file, const PageEntry& page) {
  const TiffHandle tiff(file, page.address.directory_offset);
  const uint32_t block = (page.is_tiled ? TIFFNumberOfTiles : TIFFNumberOfStrips)(tiff.get_handle()) - 1;
  file.require_range(TIFFGetStrileOffset(tiff.get_handle(), block), TIFFGetStrileByteCount(tiff.get_handle(), block));
}

BitMask get_channel_mask(const MultiChannelImage& image, size_t channel) {
  return image.channel_valid.empty() ? image.valid : restrict_mask(image.valid, image.channel_valid[channel]);
}

/// Each page's invalid pixels apply to its own channels only.
MultiChannelImage join_channels(std::span<MultiChannelImage> parts) {
  for (const MultiChannelImage& part : parts) {
    if (part.get_size() != parts[0].get_size() || part.channels[0].index() != parts[0].channels[0].index()) {
      throw_corrupt_file("the channels of a plane differ in size or depth");
    }
  }
  unify_value_offsets(parts);
  MultiChannelImage joined{{}, parts[0].is_rgb, {}, {}, parts[0].value_offset};
  std::vector<BitMask> masks;
  for (const MultiChannelImage& part : parts) {
    joined.channels.append_range(part.channels);
    for (size_t c = 0; c < part.channels.size(); ++c) masks.push_back(get_channel_mask(part, c));
  }
  restrict_channels(joined, std::move(masks));
  return joined;
}

class TiffDecoder final : public Decoder {
 public:
  explicit TiffDecoder(const InputFile& file) {
    const std::vector<PageEntry> directories = list_directories(file);
    std::vector<PageEntry> pages;
    std::ranges::copy_if(directories, std::back_inserter(pages), &PageEntry::is_image);
    const TiffHandle first(file, pages[0].address.directory_offset);
    const std::string description = first.get_text_tag(TIFFTAG_IMAGEDESCRIPTION);
    const std::optional<ImageJDescription> imagej = ImageJDescription::parse_description(description);
    if (pages.size() > 1) require_last_block(file, pages.back());
    add_pages_without_directories(file, first, imagej, pages);

    // The OME-XML is in the first directory, even if that is a thumbnail.
    std::optional<StackLayout> ome = parse_ome(description, file, directories);
    if (!ome && !directories[0].is_image) ome = parse_ome(read_first_description(file), file, directories);
    PlaneScale imagej_scale;
    if (ome) {
      layout_ = std::move(*ome);
    } else if (imagej) {
      imagej_scale =
          imagej->get_scale({first.get_tag<float>(TIFFTAG_XRESOLUTION), first.get_tag<float>(TIFFTAG_YRESOLUTION)},
                            first.get_tag<uint16_t>(TIFFTAG_RESOLUTIONUNIT));
      layout_ = imagej->make_layout(std::move(pages), imagej_scale.calibration);
      layout_.channel_colours = read_imagej_colours(first);
    } else if (std::optional<StackLayout> series = read_tifffile_series(file, pages)) {
      layout_ = std::move(*series);
    } else {
      layout_ = make_plain_layout(first, std::move(pages));
    }

    describe_first_plane(file);
    info_.software = first.get_text_tag(TIFFTAG_SOFTWARE);
    if (ome) info_.format = "OME-TIFF";
    if (imagej && !ome) {
      info_.format = "ImageJ TIFF";
      const bool is_inverted = first.get_tag<uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISWHITE;
      value_calibration_ = ValueCalibration::parse_calibration(description, info_, is_inverted);
      if (value_calibration_) info_.value_unit = value_calibration_->get_unit();
    }
    describe_scales(imagej_scale);
    describe_stack();
  }

  MultiChannelImage read_plane(const InputFile& file, int plane) const override {
    if (layout_.planes[plane].has_row_pages) return read_row_pages(file, layout_.planes[plane].pages);
    std::vector<MultiChannelImage> parts;
    for (const PageEntry& page : layout_.planes[plane].pages) {
      MultiChannelImage part = call_with_file(
          file, page, [&](const InputFile& page_file) { return read_page(page_file, page.address, page.options); });
      if (page.sample) {
        if (size_t(*page.sample) >= part.channels.size())
          throw_corrupt_file("the pages of a series differ in their samples");
        part = {{part.channels[*page.sample]}, false, get_channel_mask(part, *page.sample), {}, part.value_offset};
      }
      parts.push_back(std::move(part));
    }
    MultiChannelImage image = parts.size() == 1 ? std::move(parts[0]) : join_channels(parts);
    if (value_calibration_) value_calibration_->calibrate_image(image);
    return image;
  }

 private:
  /// Calls `callback` with the file that contains `page`.
  template <class Function>
  std::invoke_result_t<Function, const InputFile&> call_with_file(const InputFile& opened, const PageEntry& page,
                                                                  const Function& callback) const {
    if (page.file_index == 0) return callback(opened);
    const MemberFile& member = layout_.member_files[page.file_index - 1];
    return call_with_path_context(member.path, [&] {
      const InputFile file(member.path);
      file.require_version(member.version);
      return callback(file);
    });
  }

  void describe_first_plane(const InputFile& opened) {
    const std::vector<PageEntry>& pages = layout_.planes[0].pages;
    call_with_file(opened, pages[0], [&](const InputFile& file) {
      const TiffHandle tiff(file, pages[0].address.directory_offset);
      const TiffPage page(tiff, pages[0].options);
      info_ = page.make_page_info(tiff);
      require_page_data(file, tiff, page);
      if (!layout_.planes[0].has_row_pages) return page.encoding.check_memory(pages.size());
      Encoding plane = page.encoding;
      plane.samples_per_pixel = info_.size.width;
      plane.set_size(info_.size.height, pages.size());
      info_ = make_image_info(info_.format, plane);
    });
    if (layout_.planes[0].has_row_pages) return;
    info_.channel_names =
        make_default_channel_names((pages[0].sample ? 1 : info_.get_channel_count()) * int(pages.size()), info_.is_rgb);
    if (layout_.channel_colours.size() == info_.channel_names.size()) info_.channel_colours = layout_.channel_colours;
    if (layout_.channel_names.size() != info_.channel_names.size()) return;
    for (size_t c = 0; c < layout_.channel_names.size(); ++c) {
      if (!layout_.channel_names[c].empty()) info_.channel_names[c] = escape_non_printable(layout_.channel_names[c]);
    }
  }

  void describe_scales(const PlaneScale& imagej_scale) {
    for (const StackLayout::Plane& plane : layout_.planes) {
      const PageEntry& page = plane.pages[0];
      PlaneScale scale = imagej_scale.dpi ? imagej_scale : PlaneScale{plane.calibration, page.dpi};
      PixelSize& size = scale.calibration.pixel_size;
      if (page.shape.is_transposed) std::swap(size.width, size.height);
      size.unit = escape_non_printable(size.unit);
      if (!scale.calibration && scale.dpi) {
        scale.calibration = make_calibration_from_dpi(*scale.dpi);
        scale.calibration.frame_interval = plane.calibration.frame_interval;
      }
      info_.plane_scales.push_back(std::move(scale));
    }
    const PlaneScale first = info_.plane_scales[0];
    info_.calibration = first.calibration;
    info_.dpi = first.dpi;
    info_.dpi_source = first.dpi_source;
    if (std::ranges::count(info_.plane_scales, first) == std::ssize(layout_.planes)) info_.plane_scales = {};
  }

  void describe_stack() {
    info_.frame_count = layout_.frame_count;
    info_.slice_count = int(layout_.planes.size()) / layout_.frame_count;
    const std::vector<PageEntry>& first = layout_.planes[0].pages;
    bool is_document = !info_.calibration && get_print_pixel_size(info_.get_plane_scale(0));
    for (const StackLayout::Plane& plane : layout_.planes) {
      info_.is_uniform &= plane.pages.size() == first.size() && plane.pages[0].shape == first[0].shape;
      is_document |= plane.pages[0].has_page_tags;
    }
    info_.is_z_stack = info_.slice_count > 1 && info_.is_uniform && layout_.is_z_stack.value_or(!is_document);
    info_.warnings = layout_.warnings;
    for (const MemberFile& member : layout_.member_files) info_.companion_files.push_back(member.path);
  }

  StackLayout layout_;
  std::optional<ValueCalibration> value_calibration_;
};

}  // namespace

std::unique_ptr<Decoder> open_tiff(const InputFile& file) { return std::make_unique<TiffDecoder>(file); }

}  // namespace limen
