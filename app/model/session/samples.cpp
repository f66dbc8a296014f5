#include "app/model/session/samples.hpp"

#include "app/base/output_file.hpp"
#include "app/model/session/embedded.hpp"
#include "gpu/recipe/step_text.hpp"

namespace limen::gui {
namespace {

constexpr std::array built_in_samples{
    Sample{"cell.png", "Cell", "Find one object", {"gaussian sigma=2", "auto method=otsu", "fill-holes"}},
    Sample{"gravel.png", "Gravel", "Measure a fraction", {"gaussian sigma=1.5", "auto method=otsu foreground=dark"}},
    Sample{"text.png",
           "Handwriting",
           "Clean up a page",
           {"sauvola radius=15 k=0.2 foreground=dark", "remove-small min_area=10"}},
    Sample{"coffee.png",
           "Cup",
           "Pick a colour",
           {"hsv hue_low=176 hue_high=8 saturation_low=190", "close radius=2", "remove-small min_area=200"}},
    Sample{"hubble_deep_field.jpg",
           "Galaxies",
           "Count objects",
           {"gaussian sigma=1", "threshold low=45", "remove-small min_area=20"}},
};

}  // namespace

std::span<const Sample> get_samples() { return built_in_samples; }

Steps Sample::get_steps() const {
  Steps filters;
  for (const std::string_view text : step_texts) {
    if (!text.empty()) filters.push_back(parse_step(text));
  }
  return filters;
}

std::filesystem::path Sample::extract_file(const std::filesystem::path& directory) const {
  std::filesystem::path path = directory / file_name;
  if (std::filesystem::exists(path)) return path;
  OutputFile file(path);
  file.write_bytes(get_embedded_file(path.stem().native()));
  file.commit_file();
  return path;
}

}  // namespace limen::gui
