// Fuzzes the parsers of ImageJ's ROIs, ROI sets and GeoJSON: an accepted polygon must be a valid step.
#include "app/recipe_io/region_file.hpp"
#include "gpu/recipe/fields.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/fuzz/target.hpp"

void limen::fuzz::process_input(std::string_view bytes) {
  const RegionShapes shapes = parse_region_shapes(std::string(bytes), "name");
  for (const RegionShape& shape : shapes.get_shapes()) {
    const Vertices* polygon = std::get_if<Vertices>(&shape.outline);
    if (!polygon) continue;
    require_success([&] {
      Step step = make_step("polygon");
      set_vertices(step, *polygon);
      check_step_parameters(step);
      return parse_step(format_step(step)) == step;
    });
  }
}
