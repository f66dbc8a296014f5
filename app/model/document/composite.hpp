#pragma once

#include <optional>
#include <vector>

#include "app/io/image_info.hpp"

namespace limen::gui {

/// Each visible channel takes one of the 16 texture units that OpenGL guarantees.
inline constexpr size_t max_visible_channel_count = 7;

/// The values, in the file's units, that are drawn black and in full colour.
struct DisplayRange {
  double black = 0;
  double white = 1;

  bool operator==(const DisplayRange&) const = default;
};

struct ChannelDisplay {
  /// As 0xRRGGBB.
  int colour = 0xFFFFFF;
  bool is_visible = true;
  /// Unset for automatic contrast.
  std::optional<DisplayRange> range = {};

  bool operator==(const ChannelDisplay&) const = default;
};

/// How the channels of an image are drawn together. It changes no result, and is no edit.
struct Composite {
  /// One for each channel; none for a gray or RGB image.
  std::vector<ChannelDisplay> channels = {};
  /// If false, only the selected layer's channel is drawn, in gray.
  bool is_enabled = true;

  /// The 0-based channels to draw, at most `max_visible_channel_count`; none unless it is enabled.
  std::vector<int> list_drawn_channels() const;
  /// False for the only visible channel, and for a hidden one while the most that can be drawn are visible.
  bool can_toggle_channel(size_t index) const;

  bool operator==(const Composite&) const = default;
};

/// With the file's colours if they tell the channels apart, or else those that the names suggest.
Composite make_default_composite(const ImageInfo& info);

}  // namespace limen::gui
