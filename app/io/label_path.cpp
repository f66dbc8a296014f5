#include "app/io/label_path.hpp"

#include <algorithm>
#include <cctype>

#include "app/base/output_file.hpp"
#include "gpu/core/formatting.hpp"

namespace limen {
namespace {

constexpr std::string_view name_placeholder = "{name}";

}  // namespace

std::filesystem::path expand_label_path(std::string_view pattern, const std::filesystem::path& image_path) {
  // Other braces are text, since the pattern may be the name of any file that the user has chosen.
  std::string path;
  while (true) {
    const size_t start = convert_to_lower_case(pattern).find(name_placeholder);
    if (start == std::string::npos) return image_path.parent_path() / path.append(pattern);
    path.append(pattern.substr(0, start)).append(image_path.stem().native());
    pattern.remove_prefix(start + name_placeholder.size());
  }
}

std::string make_label_pattern(const std::filesystem::path& label_path, const std::filesystem::path& image_path) {
  std::filesystem::path directory = resolve_parent_directory(label_path);
  // A directory such as ../masks moves with the images; one farther away does not.
  const std::filesystem::path relative = directory.lexically_relative(resolve_parent_directory(image_path));
  if (std::ranges::count(relative, std::filesystem::path("..")) <= 1) directory = relative == "." ? "" : relative;

  std::string file_name = label_path.filename();
  const std::string stem = image_path.stem();
  const auto is_word_character = [&](size_t index) {
    return index < file_name.size() && std::isalnum(uint8_t(file_name[index]));
  };
  for (size_t start = file_name.find(stem); start != std::string::npos; start = file_name.find(stem, start + 1)) {
    if (is_word_character(start - 1) || is_word_character(start + stem.size())) continue;
    return directory / file_name.replace(start, stem.size(), name_placeholder);
  }
  return directory / file_name;
}

}  // namespace limen
