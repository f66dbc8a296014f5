#pragma once

#include <array>

namespace limen::gui {

/// A character of the Material Icons font.
enum class Icon : char16_t {
  none = 0,
  add = 0xE145,
  add_image = 0xE43E,
  check = 0xE5CA,
  close = 0xE5CD,
  compare = 0xE3B9,
  cpu = 0xE322,
  collapsed = 0xE5CC,
  crop = 0xE3BE,
  down = 0xE5DB,
  ellipse = 0xE836,
  error = 0xE001,
  expand = 0xE5CF,
  file = 0xE24D,
  directory = 0xE2C7,
  gpu = 0xEA0B,
  grid = 0xE9B0,
  hidden = 0xE8F5,
  home = 0xE88A,
  image = 0xE3F4,
  keyboard = 0xE312,
  more = 0xE5D4,
  move = 0xE89F,
  pipette = 0xE3B8,
  polygon = 0xE86B,
  rectangle = 0xE3C1,
  redo = 0xE15A,
  reset = 0xE042,
  ruler = 0xE41C,
  scissors = 0xE14E,
  search = 0xE8B6,
  stack = 0xE53B,
  success = 0xE86C,
  swap = 0xE8D4,
  undo = 0xE166,
  negative_example = 0xE15D,
  up = 0xE5D8,
  visible = 0xE8F4,
  positive_example = 0xE148,
  warning = 0xE002,
  zoom_in = 0xE8FF,
  zoom_out = 0xE900,
};

/// The font has thousands of icons; only these are put in the atlas.
inline constexpr std::array all_icons{
    Icon::add,       Icon::add_image, Icon::check,
    Icon::close,     Icon::compare,   Icon::cpu,
    Icon::down,      Icon::ellipse,   Icon::error,
    Icon::expand,    Icon::file,      Icon::directory,
    Icon::gpu,       Icon::grid,      Icon::hidden,
    Icon::home,      Icon::image,     Icon::keyboard,
    Icon::more,      Icon::move,      Icon::pipette,
    Icon::polygon,   Icon::rectangle, Icon::redo,
    Icon::reset,     Icon::stack,     Icon::success,
    Icon::swap,      Icon::undo,      Icon::negative_example,
    Icon::up,        Icon::visible,   Icon::positive_example,
    Icon::warning,   Icon::zoom_in,   Icon::zoom_out,
    Icon::collapsed, Icon::crop,      Icon::ruler,
    Icon::search,    Icon::scissors,
};

}  // namespace limen::gui
