#pragma once

#include <map>

#include "gpu/eval/layer_table.hpp"
#include "tests/compute/support.hpp"

namespace limen::test {

struct FilledBox {
  int x, y, width, height;
  double value;
};

inline Plane draw_boxes(Size size, const std::vector<FilledBox>& boxes) {
  Plane plane(size);
  for (const FilledBox& box : boxes) {
    for_each_pixel({box.width, box.height}, [&](int dx, int dy) { plane(box.x + dx, box.y + dy) = box.value; });
  }
  return plane;
}

inline LabelGrid get_labels(const StepResult& result) { return convert_to_label_grid(result.mask.make_label_image()); }

/// Evaluates recipes with several layers.
class LayerFixture : public BackendTest {
 protected:
  using LayerText = std::pair<std::string, std::vector<std::string>>;
  using ColumnValues = std::map<std::string, std::vector<double>>;

  static Evaluation evaluate_layers(const MultiChannelImage& image, const std::vector<LayerText>& layers,
                                    std::optional<PixelSize> pixel_size = {}) {
    EvaluationRequest request{.image = make_memory_image(image), .pixel_size = std::move(pixel_size)};
    request.recipe.layers.clear();
    for (const auto& [name, steps] : layers) request.recipe.layers.push_back({name, parse_steps(steps)});
    return Evaluator(make_fixed_backend_settings(get_backend())).evaluate_plane(request);
  }

  static StepResult run_on_labels(const Plane& values, std::vector<std::string> steps,
                                  const PixelSize& pixel_size = {}) {
    steps.insert(steps.begin(), "import-labels");
    return run_steps(get_backend(), convert_to_multi_channel_image({values}, Depth::u16), parse_steps(steps),
                     pixel_size);
  }

  static ColumnValues measure_table(const Evaluation& evaluation, size_t layer_index,
                                    const std::vector<Measure>& measures = {Measure::area}) {
    ColumnValues table;
    for (const MeasurementColumn& column : measure_layer(evaluation, layer_index, measures)) {
      EXPECT_TRUE(table.emplace(column.name, column.values).second) << "duplicate column " << column.name;
    }
    return table;
  }
};

}  // namespace limen::test
