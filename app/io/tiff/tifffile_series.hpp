#pragma once

#include "app/io/tiff/stack_layout.hpp"

namespace limen {

/// Returns the layout given by `shape`, `axes` and `truncated` in tifffile's JSON descriptions. The planes of multiple
/// series are concatenated. Returns `std::nullopt` if the first page has no such description.
std::optional<StackLayout> read_tifffile_series(const InputFile& file, std::span<const PageEntry> pages);

}  // namespace limen
