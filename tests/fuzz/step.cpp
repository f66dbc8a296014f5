// Fuzzes the --step and --pixel-size parsers: an accepted value must round-trip through formatting.
#include "app/io/image_info.hpp"
#include "app/io/units.hpp"
#include "gpu/recipe/fields.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/fuzz/target.hpp"

void limen::fuzz::process_input(std::string_view bytes) {
  if (bytes.find_first_of("0123456789.") == 0) {
    const PixelSize size = parse_pixel_size(bytes);
    require_success([&] { return parse_pixel_size(format_exact_pixel_size(size)) == size; });
  } else {
    const Step step = parse_step(bytes);
    require_success([&] { return parse_step(format_step(step)) == step; });
  }
}
