#pragma once

#include "app/io/tiff/stack_layout.hpp"

namespace limen {

/// Returns the planes of the entire file set that contains `file`, with multiple images concatenated. `directories`
/// lists all directories of `file`. Returns `std::nullopt` if `description` is not OME-XML. Throws if no plane is
/// complete.
std::optional<StackLayout> parse_ome(std::string_view description, const InputFile& file,
                                     std::span<const PageEntry> directories);

}  // namespace limen
