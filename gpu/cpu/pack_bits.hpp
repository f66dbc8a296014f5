#pragma once

#include "gpu/core/views.hpp"

namespace limen::cpu {

/// Packs `count` * 64 byte flags into `count` words, one bit per flag.
void pack_flags(const uint8_t* flags, uint64_t* words, size_t count);
void clear_padding(BitMaskView mask, int top, int bottom);
/// Packs a padded row of flags, zero or not, into row `y` of a mask and clears the row's padding.
void pack_row(const uint8_t* flags, BitMaskView mask, int y);

}  // namespace limen::cpu
