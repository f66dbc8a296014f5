#include "app/batch/group_suggestion.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <set>

#include "app/batch/group_pattern.hpp"
#include "app/io/channel_names.hpp"
#include "gpu/core/formatting.hpp"

namespace limen {
namespace {

namespace fs = std::filesystem;

/// More values than this are a series of images.
constexpr size_t max_suggested_channel_count = 12;

enum class ChannelNaming {
  numbers,
  /// One known name, such as DAPI, makes the other files of its image channels too.
  some_known_names,
  only_known_names,
};

struct NamingScheme {
  std::string_view pattern;
  ChannelNaming naming = ChannelNaming::numbers;
};

/// Of the schemes that fit the most files, the first is chosen.
constexpr auto naming_schemes = std::to_array<NamingScheme>({
    // Opera and Operetta
    {"{well}f{site}p{z}-ch{channel}sk{t}fk1fl1"},
    // Cellomics
    {"{plate}_{well}f{site}d{channel}"},
    {"{well}f{site}d{channel}"},
    // ImageXpress, with and without a GUID
    {"{image}_w{channel:1}{*:36}"},
    {"{image}_w{channel}"},
    // Leica
    {"{image}_t{t}_z{z}_ch{channel}"},
    {"{image}_z{z}_ch{channel}"},
    {"{image}_t{t}_ch{channel}"},
    {"{image}_ch{channel}"},
    {"{image}-ch{channel}"},
    {"{image}_Ch{channel}"},
    {"{image}_CH{channel}"},
    {"{image}_c{channel}"},
    {"{image}_C{channel}"},
    // ImageJ's Split Channels
    {"C{channel:1}-{image}"},
    {"{image}_{channel}", ChannelNaming::some_known_names},
    {"{image}-{channel}", ChannelNaming::some_known_names},
    {"{image} {channel}", ChannelNaming::some_known_names},
    {"{channel}_{image}", ChannelNaming::only_known_names},
    {"{channel}-{image}", ChannelNaming::only_known_names},
    {"{channel}", ChannelNaming::only_known_names},
});

/// What {image} may consist of, the most specific first.
constexpr auto image_patterns = std::to_array<std::string_view>(
    {"{plate}_{well}_s{site}", "{well}_s{site}", "{plate}_{well}", "{well}", "site{site}"});

bool is_digit_string(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Such as "D03" or "r04c03".
bool is_well_name(std::string_view text) {
  if (text.size() == 6 && text[0] == 'r' && text[3] == 'c')
    return is_digit_string(text.substr(1, 2)) && is_digit_string(text.substr(4));
  return text.size() <= 3 && text[0] >= 'A' && text[0] <= 'P' && is_digit_string(text.substr(1));
}

bool is_plausible_channel(std::string_view value, ChannelNaming naming) {
  if (naming == ChannelNaming::numbers) return is_digit_string(value) && value.size() <= 2;
  if (is_known_channel_name(value)) return true;
  constexpr std::array derived_image_words{"mask", "label", "seg", "merge", "overlay", "composite", "thumb", "rgb"};
  const std::string lower = convert_to_lower_case(value);
  return naming == ChannelNaming::some_known_names && !is_digit_string(value) &&
         std::ranges::none_of(derived_image_words, [&](const char* word) { return lower.contains(word); });
}

struct SchemeMatch {
  const fs::path* file;
  /// The directory and the values of the other fields.
  std::string image_key;
  std::string channel = {};
};

std::optional<SchemeMatch> match_scheme(const GroupPattern& pattern, ChannelNaming naming, const fs::path& file) {
  const std::optional<std::vector<std::string>> values = pattern.match_name(file.stem().native());
  if (!values) return {};
  SchemeMatch match{&file, file.parent_path()};
  for (const auto& [name, value] : std::views::zip(pattern.get_field_names(), *values)) {
    if (name == "well" && !is_well_name(value)) return {};
    if ((name == "site" || name == "z" || name == "t") && !is_digit_string(value)) return {};
    if (name == "channel") {
      match.channel = value;
    } else if (name != ignored_field_name) {
      match.image_key.append("/").append(value);
    }
  }
  return is_plausible_channel(match.channel, naming) ? std::optional(std::move(match)) : std::nullopt;
}

/// Empty unless at least half of the images have all channels.
std::vector<fs::path> select_scheme_files(const NamingScheme& scheme, std::span<const fs::path> files) {
  const GroupPattern pattern(scheme.pattern);
  std::vector<SchemeMatch> matches;
  std::map<std::string, std::set<std::string>> channels_by_image;
  for (const fs::path& file : files) {
    std::optional<SchemeMatch> match = match_scheme(pattern, scheme.naming, file);
    if (!match) continue;
    channels_by_image[match->image_key].insert(match->channel);
    matches.push_back(std::move(*match));
  }
  std::set<std::string> channels;
  for (const std::set<std::string>& image_channels : channels_by_image | std::views::values) {
    if (scheme.naming == ChannelNaming::numbers || std::ranges::any_of(image_channels, is_known_channel_name))
      channels.insert_range(image_channels);
  }
  if (channels.size() < 2 || channels.size() > max_suggested_channel_count) return {};
  std::vector<fs::path> selected_files;
  std::set<std::string_view> image_keys;
  for (const SchemeMatch& match : matches) {
    if (!channels.contains(match.channel)) continue;
    selected_files.push_back(*match.file);
    image_keys.insert(match.image_key);
  }
  const auto complete_count = size_t(std::ranges::count(channels_by_image | std::views::values, channels));
  return 2 * complete_count >= image_keys.size() ? selected_files : std::vector<fs::path>();
}

}  // namespace

std::optional<GroupSuggestion> suggest_grouping(std::span<const fs::path> files) {
  GroupSuggestion best;
  ChannelNaming naming = ChannelNaming::numbers;
  for (const NamingScheme& scheme : naming_schemes) {
    std::vector<fs::path> selected_files = select_scheme_files(scheme, files);
    if (selected_files.size() <= best.files.size()) continue;
    best = {std::string(scheme.pattern), std::move(selected_files)};
    naming = scheme.naming;
  }
  if (best.files.empty()) return {};

  constexpr std::string_view image_field = "{image}";
  const size_t position = best.pattern.find(image_field);
  if (position == std::string::npos) return best;
  for (const std::string_view image_pattern : image_patterns) {
    const std::string text = std::string(best.pattern).replace(position, image_field.size(), image_pattern);
    const GroupPattern pattern(text);
    const auto matches_file = [&](const fs::path& file) { return match_scheme(pattern, naming, file).has_value(); };
    if (std::ranges::all_of(best.files, matches_file)) return GroupSuggestion{text, std::move(best.files)};
  }
  return best;
}

}  // namespace limen
