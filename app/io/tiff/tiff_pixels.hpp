#pragma once

#include "app/io/tiff/tiff_page.hpp"

namespace limen {

struct PageAddress {
  uint64_t directory_offset = 0;
  /// Added to the offsets of its data: ImageJ's largest stacks have one directory for all pages.
  uint64_t data_offset_delta = 0;
  /// The directory offset of the page's transparency mask, or 0.
  uint64_t mask_offset = 0;
};

/// Throws unless the file holds all the data of the handle's current page.
void require_page_data(const InputFile& file, const TiffHandle& tiff, const TiffPage& page);

/// Decodes the page's strips or tiles in parallel.
MultiChannelImage read_page(const InputFile& file, const PageAddress& address, PageOptions options);

}  // namespace limen
