#include "app/io/image_info.hpp"

#include <format>

namespace limen {

std::string ImageInfo::format_bit_depth() const {
  constexpr std::array suffixes{"", " signed", " float"};
  return std::format("{}-bit{}", bits_per_sample, suffixes.at(size_t(sample_kind)));
}

std::vector<std::string> make_default_channel_names(int channel_count, bool is_rgb) {
  if (channel_count == 1) return {"gray"};
  std::vector<std::string> names;
  if (is_rgb) names = {"red", "green", "blue"};
  while (std::ssize(names) < channel_count) names.push_back(std::format("channel {}", names.size() + 1));
  return names;
}

}  // namespace limen
