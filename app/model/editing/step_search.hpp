#pragma once

#include <string_view>
#include <vector>

#include "gpu/recipe/step.hpp"

namespace limen::gui {

/// Returns the steps whose id, title, summary, family or choices contain every word of `query`, best match first, with
/// ties in family order. A method named in `query` is returned as an automatic threshold with that method.
Steps search_steps(std::string_view query);

/// The indices of the labels in which each word of `query` starts a word. Those that start with its first word lead.
std::vector<size_t> search_labels(std::span<const std::string_view> labels, std::string_view query);

}  // namespace limen::gui
