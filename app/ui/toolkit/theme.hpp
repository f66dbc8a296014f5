#pragma once

#include <imgui.h>

namespace limen::gui {

constexpr ImU32 pack_rgb(unsigned hex, unsigned alpha = 255) {
  return IM_COL32((hex >> 16) & 255, (hex >> 8) & 255, hex & 255, alpha);
}

/// The inverse of pack_rgb().
constexpr int unpack_rgb(ImU32 colour) {
  return int((colour >> IM_COL32_R_SHIFT & 255) << 16 | (colour >> IM_COL32_G_SHIFT & 255) << 8 |
             (colour >> IM_COL32_B_SHIFT & 255));
}

constexpr ImU32 replace_alpha(ImU32 colour, unsigned alpha) {
  return (colour & ~IM_COL32_A_MASK) | (alpha << IM_COL32_A_SHIFT);
}

/// Blue is for controls and amber for the mask's foreground; the pair is distinguishable with any colour vision
/// deficiency.
namespace palette {
inline constexpr ImU32 none = 0;
inline constexpr ImU32 canvas = pack_rgb(0x101216);
inline constexpr ImU32 panel = pack_rgb(0x191C22);
inline constexpr ImU32 card = pack_rgb(0x22262E);
inline constexpr ImU32 control = pack_rgb(0x2E333D);
inline constexpr ImU32 raised = pack_rgb(0x414856);
inline constexpr ImU32 line = pack_rgb(0x2B2F38);
inline constexpr ImU32 hover = pack_rgb(0xFFFFFF, 16);
inline constexpr ImU32 text = pack_rgb(0xE8EAEE);
inline constexpr ImU32 muted = pack_rgb(0x9BA3B0);
inline constexpr ImU32 faint = pack_rgb(0x646C7A);
inline constexpr ImU32 accent = pack_rgb(0x6CB2F5);
inline constexpr ImU32 accent_translucent = pack_rgb(0x6CB2F5, 40);
inline constexpr ImU32 foreground = pack_rgb(0xFFA826);
inline constexpr ImU32 foreground_bars = pack_rgb(0xFFA826, 205);
/// Mask errors, distinguishable from amber.
inline constexpr ImU32 false_positive = pack_rgb(0xDC267F);
inline constexpr ImU32 false_negative = pack_rgb(0x56B4E9);
inline constexpr ImU32 rejected = pack_rgb(0xA9B8FF);
/// Example strokes, which differ in lightness as well as hue.
inline constexpr ImU32 positive_example = pack_rgb(0xF0E442);
inline constexpr ImU32 negative_example = pack_rgb(0x0072B2);
/// Behind text drawn over an image.
inline constexpr ImU32 label_background = pack_rgb(0x101216, 205);
inline constexpr ImU32 success = pack_rgb(0x5FD0A4);
inline constexpr ImU32 warning = pack_rgb(0xF2CC60);
inline constexpr ImU32 error = pack_rgb(0xFF8A80);
}  // namespace palette

/// Lengths at 96 DPI; Ui::scale_px scales them.
namespace metrics {
inline constexpr float padding = 12;
inline constexpr float gap = 8;
inline constexpr float control = 28;
inline constexpr float rounding = 6;
}  // namespace metrics

/// Styles the few parts that Dear ImGui draws itself: windows, pop-ups, scroll bars and text boxes.
void apply_theme(float scale);

}  // namespace limen::gui
