#include "app/batch/region_inputs.hpp"

#include "app/recipe_io/region_file.hpp"
#include "gpu/cpu/parallel.hpp"
#include "gpu/recipe/step_order.hpp"

namespace limen::batch {
namespace {

EvaluationRequest add_file_regions(const Request& request, const std::filesystem::path& input,
                                   const RegionFile& region_file) {
  EvaluationRequest evaluation = request.get_evaluation(input);
  evaluation.image = std::make_shared<const ImageFile>(request.open_input(input));
  const Steps regions = region_file.make_steps(evaluation);
  evaluation.image.reset();
  for (Layer& layer : evaluation.recipe.layers) {
    const auto follows_regions = [&](const Step& step) { return is_inserted_before(regions.front(), step); };
    layer.steps.insert_range(std::ranges::find_if(layer.steps, follows_regions), regions);
  }
  return evaluation;
}

}  // namespace

std::vector<InputRegions> read_input_regions(const Request& request) {
  const std::string& pattern = request.regions_pattern;
  if (has_layer_placeholder(pattern)) throw Error("--regions applies to every layer; take {layer} out of its path");
  std::optional<RegionFile> shared_file;
  if (!has_input_placeholder(pattern)) shared_file.emplace(request.expand_output_path(pattern, {}));

  std::vector<InputRegions> inputs;
  inputs.reserve(request.files.size());
  for (const std::filesystem::path& file : request.files)
    inputs.push_back({file, request.expand_output_path(pattern, file)});
  cpu::run_chunks(inputs.size(), [&](size_t index) {
    InputRegions& regions = inputs[index];
    try {
      const RegionFile region_file = shared_file ? *shared_file : RegionFile(regions.region_path);
      regions.note = region_file.format_skipped_note();
      regions.evaluation = add_file_regions(request, regions.input, region_file);
    } catch (const Error& error) {
      regions.evaluation = std::unexpected(error.what());
    }
  });
  return inputs;
}

}  // namespace limen::batch
