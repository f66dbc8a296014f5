#include "app/cli/corrected_image.hpp"

#include "app/cli/console.hpp"

#include <format>
#include <ranges>

namespace limen::cli {
namespace {

Steps list_corrections(const Recipe& recipe) {
  const auto is_manual = [](const Step& step) { return get_step_family(step) == Family::manual; };
  return {std::from_range,
          recipe.layers | std::views::transform(&Layer::steps) | std::views::join | std::views::filter(is_manual)};
}

bool has_origin_content(const batch::Request& request, const std::filesystem::path& file,
                        const Provenance& origin) try {
  // Among several inputs the name must match too, so that they need not all be read twice.
  if (request.files.size() > 1 && file.filename() != origin.image_path.filename()) return false;
  Provenance input{file, origin.request};
  input.request.image = std::make_shared<const ImageFile>(request.open_input(file));
  return input.compute_image_hash() == origin.image_hash;
} catch (const Error&) {
  return false;  // The batch reports it.
}

}  // namespace

void bind_corrections(batch::Request& request, const std::optional<Provenance>& origin) {
  const EvaluationRequest corrected = request.evaluation;
  const Steps corrections = list_corrections(corrected.recipe);
  if (corrections.empty()) return;
  if (!origin || list_corrections(origin->request.recipe) != corrections) {
    if (request.files.size() <= 1) return;
    throw Error(std::format("'corrections' belong to one image, but there are {} inputs; run that image by itself",
                            request.files.size()));
  }
  request.evaluation.recipe = corrected.recipe.copy_without_corrections();
  for (const std::filesystem::path& file : request.files) {
    if (has_origin_content(request, file, *origin)) request.per_file_evaluations[file] = corrected;
  }
  if (request.per_file_evaluations.empty()) {
    print_diagnostic(
        std::format("the recipe's corrections are not applied: no input is the image that they were made on, {}",
                    escape_non_printable(origin->image_path)));
  }
}

}  // namespace limen::cli
