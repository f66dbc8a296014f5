#pragma once

#include <array>
#include <string_view>

namespace limen::gui {

enum class View {
  original,
  filtered,
  overlay,
  outline,
  mask,
  labels,
  page,
  cutout,
  inverted,
  truncate,
  to_zero,
  surface
};

struct ViewInfo {
  std::string_view command_id;
  std::string_view title;
  /// The command's label.
  std::string_view label;
  /// The SaveKind that writes it; empty if there is none.
  std::string_view save_id = {};
  /// Whether the preview computes pixels only for this view.
  bool is_computed = false;
};

/// In the order of View.
inline constexpr auto view_infos = std::to_array<ViewInfo>({
    {"view.original", "Original", "Original: the image as it is in the file"},
    {"view.filtered", "Filtered", "Filtered: what the threshold sees", "filtered"},
    {"view.overlay", "Overlay", "Overlay: the foreground tinted", "overlay"},
    {"view.outline", "Outline", "Outline: the foreground's edge"},
    {"view.mask", "Mask", "Mask: the foreground white on black", "mask"},
    {"view.labels", "Labels", "Labels: each object in a colour", "labels"},
    {"view.page", "Page", "Page: the black-and-white file", "bitonal", true},
    {"view.cutout", "Cut-out", "Cut-out: a transparent background", "cutout"},
    {"view.inverted", "Inverted", "Inverted: the foreground black on white", "inverted", true},
    {"view.truncate", "Truncate", "Truncate: no value above the threshold", "truncate", true},
    {"view.to-zero", "To zero", "To zero: 0 in the background", "to-zero", true},
    {"view.surface", "Surface", "Surface: the local threshold's levels", {}, true},
});

constexpr const ViewInfo& get_view_info(View view) { return view_infos.at(std::size_t(view)); }

}  // namespace limen::gui
