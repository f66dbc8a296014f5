#include "app/batch/input_headers.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "app/batch/absolute_levels.hpp"
#include "app/batch/table_unit.hpp"
#include "app/io/units.hpp"
#include "app/recipe_io/recipe_file.hpp"
#include "gpu/cpu/parallel.hpp"

namespace limen::batch {
namespace {

InputHeader read_input_header(const Request& request, const std::filesystem::path& path) try {
  const ImageFile file = request.open_input(path);
  const ImageInfo& info = file.get_info();
  EvaluationRequest evaluation = request.get_evaluation(path);
  evaluation.image = std::make_shared<const ImageFile>(file);
  const int first_plane = evaluation.plane.value_or(0);
  file.require_plane(first_plane);
  InputHeader header{get_pixel_type_name(info), {}};
  const int plane_count = evaluation.plane || info.plane_scales.empty() ? 1 : info.get_plane_count();
  for (int plane = first_plane; plane < first_plane + plane_count; ++plane) {
    std::string unit = convert_unit_to_ascii(evaluation.get_plane_scale(plane).pixel.unit);
    if (!std::ranges::contains(header.units, unit)) header.units.push_back(std::move(unit));
  }
  return header;
} catch (const std::exception&) {
  return {};
}

}  // namespace

std::vector<InputHeader> read_input_headers(const Request& request) {
  std::vector<InputHeader> headers(request.files.size());
  cpu::run_chunks(headers.size(),
                  [&](size_t index) { headers[index] = read_input_header(request, request.files[index]); });
  return headers;
}

void check_pixel_types(const Request& request, std::span<const InputHeader> headers) {
  // Images that were tuned one by one may differ in type, so inputs are compared only within one recipe.
  std::map<std::string, size_t> first_index_by_recipe;
  const std::string common_recipe = format_recipe(request.evaluation.recipe);
  for (size_t index = 0; index < headers.size(); ++index) {
    if (!headers[index].is_readable()) continue;
    const EvaluationRequest& evaluation = request.get_evaluation(request.files[index]);
    const std::string recipe = &evaluation == &request.evaluation ? common_recipe : format_recipe(evaluation.recipe);
    const size_t first_index = first_index_by_recipe.try_emplace(recipe, index).first->second;
    if (headers[index].pixel_type_name == headers[first_index].pixel_type_name) continue;
    if (const std::optional<std::string> level = find_absolute_level(evaluation.recipe)) {
      throw Error(std::format(
          "'{}' is an absolute level, but the inputs mix pixel types: {} is {} and {} is {}; run each pixel type "
          "separately with its own level, or use an automatic threshold such as 'auto' without absolute levels",
          *level, escape_non_printable(request.files[first_index]), headers[first_index].pixel_type_name,
          escape_non_printable(request.files[index]), headers[index].pixel_type_name));
    }
  }
}

std::string select_table_unit(const Request& request, std::span<const InputHeader> headers) {
  TableUnitSelector selector;
  for (const auto& [file, header] : std::views::zip(request.files, headers)) {
    for (const std::string& unit : header.units) selector.add_unit(unit, file);
  }
  return selector.get_unit();
}

}  // namespace limen::batch
