#pragma once

#include "app/io/tiff/directories.hpp"

namespace limen {

/// Decodes a plane stored as one page per image row. Within a page, the row index is x and the column index is the
/// channel.
MultiChannelImage read_row_pages(const InputFile& file, std::span<const PageEntry> pages);

}  // namespace limen
