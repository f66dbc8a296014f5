#pragma once

#include "app/io/tiff/stack_layout.hpp"

namespace limen {

/// Returns the layout of a TIFF without a stack description: one plane per page, except for the thumbnail, label and
/// pyramid levels that slide scanners do not tag as reduced. The current directory of `first` is `pages[0]`.
StackLayout make_plain_layout(const TiffHandle& first, std::vector<PageEntry> pages);

}  // namespace limen
