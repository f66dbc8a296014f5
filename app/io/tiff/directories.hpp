#pragma once

#include "app/io/tiff/tiff_pixels.hpp"

namespace limen {

/// The page metadata collected while listing the directories (IFDs); cheaper to read than a TiffPage.
struct PageEntry {
  /// Equal for pages that decode to the same size and type.
  struct Shape {
    /// As stored.
    uint32_t width = 0;
    uint32_t height = 0;
    uint16_t bits_per_sample = 8;
    uint16_t sample_format = SAMPLEFORMAT_UINT;
    uint16_t samples_per_pixel = 1;
    uint16_t photometric = PHOTOMETRIC_MINISBLACK;
    bool is_transposed = false;

    bool operator==(const Shape&) const = default;
  };

  PageAddress address;
  Shape shape = {};
  /// After applying the orientation.
  std::optional<Dpi> dpi = {};
  /// False for thumbnails, overviews and masks.
  bool is_image = true;
  bool is_tiled = false;
  bool is_planar = false;
  /// Whether the SubfileType or PageNumber tag marks it as a document page.
  bool has_page_tags = false;
  /// The description, if it is JSON, as at the start of each of tifffile's series.
  std::string json_description = {};

  /// The index of the containing file in a file set; 0 is the opened file.
  int file_index = 0;
  /// The index of the sample to use, if the samples represent a z or time axis.
  std::optional<int> sample = {};
  PageOptions options = {};
};

/// Every directory in the file's main chain. At least one is an image.
std::vector<PageEntry> list_directories(const InputFile& file);

/// The description of the file's first directory.
std::string read_first_description(const InputFile& file);

/// Lists `page_count` pages of a stack with one directory and contiguous pixel data. Returns an empty list unless
/// `first` is uncompressed and stream-decodable. Throws if the file is too short.
std::vector<PageEntry> list_contiguous_pages(const InputFile& file, PageEntry first, uint64_t page_count);

}  // namespace limen
