#include "app/io/tiff/directories.hpp"

#include <algorithm>

#include "app/io/units.hpp"

namespace limen {
namespace {

PageEntry read_entry(const TiffHandle& tiff) {
  PageEntry page{{TIFFCurrentDirOffset(tiff.get_handle())},
                 {tiff.get_tag<uint32_t>(TIFFTAG_IMAGEWIDTH), tiff.get_tag<uint32_t>(TIFFTAG_IMAGELENGTH),
                  tiff.get_tag<uint16_t>(TIFFTAG_BITSPERSAMPLE), tiff.get_tag<uint16_t>(TIFFTAG_SAMPLEFORMAT),
                  tiff.get_tag<uint16_t>(TIFFTAG_SAMPLESPERPIXEL), tiff.get_tag<uint16_t>(TIFFTAG_PHOTOMETRIC),
                  tiff.get_tag<uint16_t>(TIFFTAG_ORIENTATION) >= ORIENTATION_LEFTTOP},
                 read_dpi(tiff)};
  if (page.dpi && !(is_valid_length(page.dpi->x) && is_valid_length(page.dpi->y))) page.dpi.reset();
  if (page.dpi && page.shape.is_transposed) std::swap(page.dpi->x, page.dpi->y);
  page.is_tiled = TIFFIsTiled(tiff.get_handle()) != 0;
  page.is_planar =
      page.shape.samples_per_pixel > 1 && tiff.get_tag<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  uint16_t page_number = 0;
  uint16_t page_count = 0;
  page.has_page_tags = (tiff.get_tag<uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_PAGE) != 0 ||
                       TIFFGetField(tiff.get_handle(), TIFFTAG_PAGENUMBER, &page_number, &page_count) != 0;
  const char* const description = tiff.get_tag<const char*>(TIFFTAG_IMAGEDESCRIPTION);
  if (description && description[0] == '{') page.json_description = description;
  return page;
}

}  // namespace

std::vector<PageEntry> list_directories(const InputFile& file) {
  TiffHandle tiff(file);
  std::vector<PageEntry> directories;
  std::optional<size_t> last_image;
  bool first_has_children = false;
  while (TIFFReadDirectory(tiff.get_handle()) != 0) {
    tiff.require_complete_directory();
    const auto subfile_type = tiff.get_tag<uint32_t>(TIFFTAG_SUBFILETYPE);
    PageEntry& entry = directories.emplace_back(read_entry(tiff));
    const bool is_mask = subfile_type == FILETYPE_MASK && last_image;
    entry.is_image = !is_mask && (subfile_type & FILETYPE_REDUCEDIMAGE) == 0;
    if (is_mask) directories[*last_image].address.mask_offset = entry.address.directory_offset;
    if (entry.is_image) last_image = directories.size() - 1;
    uint16_t child_count = 0;
    const uint64_t* offsets = nullptr;
    first_has_children |=
        directories.size() == 1 && TIFFGetField(tiff.get_handle(), TIFFTAG_SUBIFD, &child_count, &offsets) != 0;
  }
  // Ignore a final directory without ImageLength: cameras end the chain with an Exif thumbnail.
  const bool is_chain_complete = tiff.get_error().empty() || tiff.get_error().contains("\"ImageLength\"");
  if (!is_chain_complete || (!last_image && !tiff.get_error().empty())) tiff.throw_last_error();
  if (last_image) return directories;
  if (directories.empty()) throw Error("the file is cut off or was never finished");
  if (first_has_children) throw_unsupported_feature("a camera's raw file, a TIFF with only a preview on top,");
  // Some writers mark their only image as reduced.
  directories[0].is_image = true;
  return directories;
}

std::string read_first_description(const InputFile& file) {
  TiffHandle tiff(file);
  if (TIFFReadDirectory(tiff.get_handle()) == 0) tiff.throw_last_error();
  return tiff.get_text_tag(TIFFTAG_IMAGEDESCRIPTION);
}

std::vector<PageEntry> list_contiguous_pages(const InputFile& file, PageEntry first, uint64_t page_count) {
  const TiffHandle tiff(file, first.address.directory_offset);
  const TiffPage page(tiff, first.options);
  if (page.compression != COMPRESSION_NONE || page.decode_path != TiffPage::DecodePath::streams) return {};
  const uint64_t start = TIFFGetStrileOffset(tiff.get_handle(), 0);
  const uint64_t page_bytes =
      page.is_tiled ? page.get_block_stride() * page.block_size.height * page.get_block_count()
                    : page.encoding.get_row_byte_count(page.encoding.size.width) * page.encoding.size.height;
  if (start > file.get_size() || (file.get_size() - start) / page_bytes < page_count) throw_truncated_file();
  first.json_description.clear();
  std::vector pages(page_count, first);
  for (uint64_t i = 0; i < page_count; ++i) pages[i].address.data_offset_delta = i * page_bytes;
  return pages;
}

}  // namespace limen
