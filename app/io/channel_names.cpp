#include "app/io/channel_names.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "gpu/core/formatting.hpp"

namespace limen {
namespace {

struct ChannelNameList {
  /// In lower case, separated by spaces.
  std::string_view names;
  std::optional<int> colour;
};

constexpr std::string_view nuclear_names = "dapi hoechst dna nuclei nucleus nuclear nuc draq";

constexpr auto channel_name_lists = std::to_array<ChannelNameList>({
    {nuclear_names, channel_colour::blue},
    {"blue bfp 405", channel_colour::blue},
    {"green gfp egfp fitc cy2 488 af488 alexa488", channel_colour::green},
    {"red rfp mcherry dsred tdtomato tritc txred texasred cy3 555 561 568 594 af555 af568 af594 alexa555 alexa568 "
     "alexa594",
     channel_colour::red},
    {"farred cy5 640 647 af647 alexa647", channel_colour::magenta},
    {"cfp", channel_colour::cyan},
    {"yfp", channel_colour::yellow},
    {"brightfield bf dic", channel_colour::white},
    {"foci actin phalloidin tubulin cytoplasm membrane mito golgi", {}},
});

bool contains_channel_name(std::string_view names, std::string_view name) {
  const std::string lower = convert_to_lower_case(trim_whitespace(name));
  const std::string_view stem = std::string_view(lower).substr(0, lower.find_last_not_of("0123456789 ") + 1);
  return std::ranges::any_of(names | std::views::split(' '), [&](const auto& word) {
    return std::string_view(word) == lower || std::string_view(word) == stem;
  });
}

const ChannelNameList* find_name_list(std::string_view name) {
  const auto list = std::ranges::find_if(
      channel_name_lists, [&](const ChannelNameList& each) { return contains_channel_name(each.names, name); });
  return list == channel_name_lists.end() ? nullptr : &*list;
}

}  // namespace

bool is_nuclear_channel_name(std::string_view name) { return contains_channel_name(nuclear_names, name); }

bool is_known_channel_name(std::string_view name) { return find_name_list(name) != nullptr; }

std::optional<int> find_channel_colour(std::string_view name) {
  const ChannelNameList* list = find_name_list(name);
  return list ? list->colour : std::nullopt;
}

}  // namespace limen
