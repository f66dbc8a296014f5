#include "app/model/document/composite.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "app/io/channel_names.hpp"

namespace limen::gui {
namespace {

/// The first channel is usually the DNA stain.
constexpr std::array default_channel_colours{channel_colour::blue,    channel_colour::green, channel_colour::red,
                                             channel_colour::magenta, channel_colour::cyan,  channel_colour::yellow,
                                             channel_colour::orange,  channel_colour::white};

std::vector<int> choose_channel_colours(const ImageInfo& info) {
  const std::set file_colours(std::from_range, info.channel_colours);
  if (file_colours.size() == info.channel_names.size() && !file_colours.contains(0)) return info.channel_colours;
  constexpr int unassigned = -1;
  std::vector<int> colours;
  for (const std::string& name : info.channel_names) {
    const int colour = find_channel_colour(name).value_or(unassigned);
    colours.push_back(std::ranges::contains(colours, colour) ? unassigned : colour);
  }
  for (int& colour : colours) {
    if (colour != unassigned) continue;
    colour =
        std::ranges::min(default_channel_colours, {}, [&](int other) { return std::ranges::count(colours, other); });
  }
  return colours;
}

}  // namespace

std::vector<int> Composite::list_drawn_channels() const {
  std::vector<int> indices;
  for (size_t index = 0; index < channels.size() && indices.size() < max_visible_channel_count; ++index) {
    if (is_enabled && channels[index].is_visible) indices.push_back(int(index));
  }
  return indices;
}

bool Composite::can_toggle_channel(size_t index) const {
  const auto visible_count = size_t(std::ranges::count(channels, true, &ChannelDisplay::is_visible));
  return channels[index].is_visible ? visible_count > 1 : visible_count < max_visible_channel_count;
}

Composite make_default_composite(const ImageInfo& info) {
  Composite composite;
  if (info.is_rgb || info.get_channel_count() < 2) return composite;
  // The sum of many channels is white everywhere.
  const size_t visible_count = info.channel_names.size() <= max_visible_channel_count ? max_visible_channel_count : 3;
  for (const int colour : choose_channel_colours(info))
    composite.channels.push_back({colour, composite.channels.size() < visible_count});
  return composite;
}

}  // namespace limen::gui
