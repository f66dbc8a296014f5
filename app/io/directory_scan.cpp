#include "app/io/directory_scan.hpp"

#include <algorithm>

#include "app/base/file_error.hpp"
#include "app/base/text.hpp"
#include "app/io/detect.hpp"

namespace limen {
namespace {

/// Returns a key whose lexicographic order is the natural order: lower case, each number prefixed by its length.
std::string make_natural_sort_key(std::string_view name) {
  std::string key;
  while (!name.empty()) {
    const size_t digit_count = std::min(name.find_first_not_of("0123456789"), name.size());
    if (digit_count == 0) {
      // A dot sorts first, so that "scan.tif" precedes "scan 2.tif".
      key += name[0] == '.' ? "\1" : convert_to_lower_case(name.substr(0, 1));
    } else {
      const size_t leading_zero_count = std::min(name.find_first_not_of('0'), digit_count);
      key.append({'0', char(digit_count - leading_zero_count)})
          .append(name.substr(leading_zero_count, digit_count - leading_zero_count));
    }
    name.remove_prefix(std::max<size_t>(digit_count, 1));
  }
  return key;
}

}  // namespace

bool is_less_in_natural_order(std::string_view a, std::string_view b) {
  return std::pair(make_natural_sort_key(a), a) < std::pair(make_natural_sort_key(b), b);
}

DirectoryContents scan_directory(const std::filesystem::path& directory) {
  DirectoryContents contents;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(directory, error), end; entry != end; entry.increment(error)) {
    const std::filesystem::path& path = entry->path();
    const std::string name = path.filename();
    const bool is_hidden = name.starts_with('.');
    if (std::error_code ignored_error; entry->is_directory(ignored_error)) {
      if (!is_hidden) contents.subdirectories.push_back(path);
    } else if (name.starts_with("._")) {
      // macOS stores the attributes of "a.tif" in "._a.tif".
      continue;
    } else if (is_image_candidate(path)) {
      (is_hidden ? contents.hidden_images : contents.images).push_back(path);
    } else if (!is_hidden && is_unsupported_image(path)) {
      contents.unsupported_images.push_back(path);
    }
  }
  if (error) throw FileError(directory, "cannot be read: " + error.message());
  for (auto* paths :
       {&contents.images, &contents.hidden_images, &contents.unsupported_images, &contents.subdirectories}) {
    std::ranges::sort(*paths, is_less_in_natural_order, [](const std::filesystem::path& path) {
      return std::string_view(path.native()).substr(path.native().rfind('/') + 1);
    });
  }
  return contents;
}

std::vector<std::filesystem::path> list_images(const std::filesystem::path& directory) {
  return scan_directory(directory).images;
}

}  // namespace limen
