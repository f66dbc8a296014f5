#include "app/model/editing/step_search.hpp"

#include <algorithm>
#include <format>
#include <iterator>
#include <sstream>
#include <string>

#include "app/base/text.hpp"
#include "app/tuning/gallery.hpp"

namespace limen::gui {
namespace {

using Words = std::vector<std::string>;

Words split_search_words(std::string_view text) {
  std::istringstream stream(convert_to_lower_case(format_key_label(text)));
  return {std::istream_iterator<std::string>(stream), {}};
}

bool is_word_prefix(const std::string& prefix, const Words& words) {
  return std::ranges::any_of(words, [&](const std::string& word) { return word.starts_with(prefix); });
}

/// Returns every step, with one automatic threshold for each method that a word of `query` matches.
Steps list_search_candidates(const Words& query) {
  Steps candidates;
  for (const Step& filter : get_default_steps()) {
    const size_t old_count = candidates.size();
    for (const Step& variant : expand_methods(filter)) {
      const Words name = split_search_words(get_method_title(variant));
      if (std::ranges::any_of(query, [&](const std::string& word) { return is_word_prefix(word, name); })) {
        candidates.push_back(variant);
      }
    }
    if (candidates.size() == old_count) candidates.push_back(filter);
  }
  return candidates;
}

bool contains_query_words(const Step& filter, const Words& query) {
  const StepInfo& info = get_step_info(filter);
  std::string text = std::format("{} {} {} {} {} {}", info.id, info.title, info.aliases, get_method_title(filter),
                                 info.summary, get_family_title(get_step_family(filter)));
  for (const Field& field : get_step_fields(filter)) {
    if (field.param.role == Role::method) continue;
    for (const std::string_view choice : field.param.choices) text += std::format(" {}", choice);
  }
  text = convert_to_lower_case(format_key_label(text));
  return std::ranges::all_of(query, [&](const std::string& word) { return text.contains(word); });
}

/// From best to worst.
enum class MatchRank { exact_name, name_prefix, name_words, alias, description };

MatchRank compute_match_rank(const Step& filter, const Words& query) {
  const Words alias_words = split_search_words(get_step_info(filter).aliases);
  const bool is_alias =
      std::ranges::all_of(query, [&](const std::string& word) { return is_word_prefix(word, alias_words); });
  MatchRank best = is_alias ? MatchRank::alias : MatchRank::description;
  for (const Words& name :
       {split_search_words(get_step_info(filter).id), split_search_words(get_step_info(filter).title),
        split_search_words(get_method_title(filter))}) {
    if (name == query) return MatchRank::exact_name;
    if (!std::ranges::all_of(query, [&](const std::string& word) { return is_word_prefix(word, name); })) continue;
    best = std::min(best, name.front().starts_with(query.front()) ? MatchRank::name_prefix : MatchRank::name_words);
  }
  return best;
}

}  // namespace

std::vector<size_t> search_labels(std::span<const std::string_view> labels, std::string_view query) {
  const Words words = split_search_words(query);
  std::vector<size_t> matches;
  for (size_t i = 0; i < labels.size(); ++i) {
    const Words label = split_search_words(labels[i]);
    if (std::ranges::all_of(words, [&](const std::string& word) { return is_word_prefix(word, label); }))
      matches.push_back(i);
  }
  if (words.empty()) return matches;
  std::ranges::stable_partition(
      matches, [&](size_t index) { return split_search_words(labels[index]).front().starts_with(words.front()); });
  return matches;
}

Steps search_steps(std::string_view query) {
  const Words words = split_search_words(query);
  Steps matches = list_search_candidates(words);
  if (words.empty()) return matches;
  std::erase_if(matches, [&](const Step& filter) { return !contains_query_words(filter, words); });
  std::ranges::stable_sort(matches, {}, [&](const Step& filter) { return compute_match_rank(filter, words); });
  return matches;
}

}  // namespace limen::gui
