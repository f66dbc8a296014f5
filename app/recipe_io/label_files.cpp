#include "app/recipe_io/label_files.hpp"

#include "app/io/label_path.hpp"
#include "app/recipe_io/provenance.hpp"
#include "gpu/recipe/fields.hpp"

namespace limen {

std::vector<std::filesystem::path> list_label_files(const Recipe& recipe, const std::filesystem::path& image_path) {
  std::vector<std::filesystem::path> paths;
  for (const Layer& layer : recipe.layers) {
    for (const Step& step : layer.steps) {
      if (const std::string pattern = get_label_file_pattern(step); !pattern.empty())
        paths.push_back(expand_label_path(pattern, image_path));
    }
  }
  return paths;
}

std::string hash_label_files(const Recipe& recipe, const std::filesystem::path& image_path) {
  std::string hashes;
  for (const std::filesystem::path& path : list_label_files(recipe, image_path)) {
    try {
      hashes += '+' + hash_image(ImageFile(path));
    } catch (const FileError&) {
      // The step reports the cause.
      hashes += "+unreadable";
    }
  }
  return hashes;
}

}  // namespace limen
