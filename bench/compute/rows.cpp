#include "bench/compute/rows.hpp"

#include <algorithm>
#include <format>

#include "app/recipe_io/presets.hpp"
#include "gpu/analysis/measurements.hpp"
#include "gpu/analysis/methods.hpp"
#include "gpu/dispatch/backends.hpp"
#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/pixel_ops.hpp"
#include "gpu/ops/window_ops.hpp"
#include "gpu/recipe/fields.hpp"
#include "gpu/recipe/step_text.hpp"

namespace limen::bench {
namespace {

using ResultExtractor = std::function<Result(const StepResult&)>;

StepResult make_initial_result(const MultiChannelImage& source_image, const BitMask& mask) {
  StepResult step_result;
  step_result.source = source_image;
  step_result.set_source_channel(GrayImage(source_image.channels.front(), {}));
  step_result.mask = Mask(mask);
  return step_result;
}

MultiChannelImage make_single_channel_image(const AnyImage& image) { return {{image}, false, {}}; }

BenchmarkRow make_row(std::string name, double target_milliseconds, const MultiChannelImage& source_image,
                      const BitMask& mask, const std::vector<std::string>& steps,
                      const ResultExtractor& extract_result = {}) {
  Steps filters(steps.size());
  std::ranges::transform(steps, filters.begin(), parse_step);
  const auto run_workload = [=]() -> Result {
    StepResult step_result = make_initial_result(source_image, mask);
    for (const Step& filter : filters) apply_step(filter, step_result);
    if (extract_result) return extract_result(step_result);
    return step_result.mask ? Result(step_result.mask.get_bits()) : Result(step_result.gray.get_image());
  };
  return {std::move(name), run_workload,
          mask ? get_result_byte_count(mask)
               : get_result_byte_count(source_image.channels.front()) * source_image.channels.size(),
          target_milliseconds};
}

/// Replicates `image` into three channels if a step requires RGB.
BenchmarkRow make_row(std::string name, double target_milliseconds, const AnyImage& image, const BitMask& mask,
                      const std::vector<std::string>& steps, const ResultExtractor& extract_result = {}) {
  const bool needs_rgb = std::ranges::any_of(steps, [](const std::string& step) {
    const Family family = get_step_family(parse_step(step));
    return family == Family::channel || family == Family::colour;
  });
  return make_row(std::move(name), target_milliseconds,
                  needs_rgb ? MultiChannelImage{{image, image, image}, true, {}} : make_single_channel_image(image),
                  mask, steps, extract_result);
}

Result compute_label_image(const StepResult& step_result) { return step_result.mask.make_label_image(); }
Result compute_distance_map(const StepResult& step_result) {
  return AnyImage(
      step_result.gray.get_backend().get_window_ops().compute_distance_transform(step_result.mask.get_bits(), 1));
}

Result measure_basic_properties(const StepResult& step_result) {
  using enum Measure;
  constexpr std::array<MeasureRequest, 8> requests{
      {{area}, {centroid_x}, {centroid_y}, {box_x}, {box_y}, {box_width}, {box_height}, {mean}}};
  return step_result.gray.get_backend()
      .get_object_ops()
      .measure_objects(step_result.mask.get_label_map(), step_result.source, {}, requests)
      .front();
}

BenchmarkRow make_preset_row(const Scenes& scenes, const Preset& preset, std::vector<std::string> steps) {
  std::ranges::transform(preset.recipe.layers.front().steps, std::back_inserter(steps), format_step);
  const AnyImage& image = preset.id == "document" ? scenes.page : scenes.nuclei;
  return make_row(std::format("preset {}", preset.id), 0, image, {}, steps, measure_basic_properties);
}

/// Presets of several layers need several channels, which the scenes lack.
void append_preset_rows(std::vector<BenchmarkRow>& rows, const Scenes& scenes, const std::vector<std::string>& steps) {
  for (const Preset& preset : get_presets()) {
    if (preset.recipe.layers.size() == 1) rows.push_back(make_preset_row(scenes, preset, steps));
  }
}

/// Runs `step` on the objects of `input`, with those of `layer` as its layer. Both are labelled beforehand.
BenchmarkRow make_label_row(const std::string& name, const std::string& step, StepResult input,
                            const StepResult& layer) {
  if (input.mask) input.mask.get_label_map();
  layer.mask.get_label_map();
  const auto run_step = [input, layer, parsed_step = parse_step(step)]() -> Result {
    StepResult result = input;
    if (!result.mask) result.set_source_channel(GrayImage(input.source.channels.front(), {}));
    result.input_layer = &layer;
    apply_step(parsed_step, result);
    return result.mask.make_label_image();
  };
  return {
      name, run_step,
      input.mask ? get_result_byte_count(input.mask.get_bits()) : get_result_byte_count(input.source.channels.front())};
}

}  // namespace

size_t get_result_byte_count(const Result& result) {
  const auto get_image_byte_count = []<class T>(const Image<T>& image) {
    return image.get_size().get_area() * sizeof(T);
  };
  return std::visit(
      Overloaded{get_image_byte_count, [&](const AnyImage& image) { return std::visit(get_image_byte_count, image); },
                 [](const BitMask& mask) { return mask.get_size().get_area() / 8; },
                 [](const Histogram& histogram) { return histogram.counts.size() * sizeof(uint32_t); },
                 [](const Array<double>& values) { return values.get_byte_count(); }},
      result);
}

std::vector<BenchmarkRow> make_headline_rows(const Scenes& scenes) {
  const AnyImage& u16 = scenes.nuclei;
  const AnyImage& u8 = scenes.page;
  const BitMask mask = scenes.make_mask("nuclei");
  const ResultExtractor extract_histogram = [](const StepResult& step_result) {
    return step_result.gray.get_histogram();
  };
  return {
      make_row("Threshold u16", 0.058, u16, {}, {"threshold low=400"}),
      make_row("Histogram u8", 0.028, u8, {}, {}, extract_histogram),
      make_row("Histogram u16", 0.10, u16, {}, {}, extract_histogram),
      make_row("Otsu and mask, u16", 0.25, u16, {}, {"auto method=otsu"}),
      make_row("Local mean u8, window 51", 0.4, u8, {}, {"local-mean radius=25 offset=4.5"}),
      make_row("Sauvola u8, window 15", 0.6, u8, {}, {"sauvola radius=7 range=128"}),
      make_row("Sauvola u8, window 51", 0.6, u8, {}, {"sauvola radius=25 range=128"}),
      make_row("Sauvola u8, window 201", 0.6, u8, {}, {"sauvola radius=100 range=128"}),
      make_row("Gaussian u16, sigma 2", 0.35, u16, {}, {"gaussian sigma=2"}),
      make_row("Gaussian u16, sigma 10", 1.2, u16, {}, {"gaussian sigma=10"}),
      make_row("Median u16, 3 x 3", 0.15, u16, {}, {"median radius=1"}),
      make_row("Median u16, 5 x 5", 0.5, u16, {}, {"median radius=2"}),
      make_row("Median u16, 15 x 15", 15, u16, {}, {"median radius=7"}),
      make_row("Top-hat u16, 101 x 101", 1.5, u16, {}, {"top-hat radius=50"}),
      make_row("Open, disk of radius 2", 0.05, u16, mask, {"open radius=2"}),
      make_row("Open, disk of radius 10", 0.25, u16, mask, {"open radius=10"}),
      make_row("Fill holes", 0.8, u16, mask, {"fill-holes"}),
      make_row("Label image", 0.6, u16, mask, {}, compute_label_image),
      make_row("Label with area, centroid, box, mean", 0.9, u16, mask, {}, measure_basic_properties),
      make_row("Exact distance transform", 1.2, u16, mask, {}, compute_distance_map),
      make_row("Gaussian 2, Otsu, open 2, fill holes, measure", 2.7, u16, {},
               {"gaussian sigma=2", "auto", "open radius=2", "fill-holes"}, measure_basic_properties),
  };
}

std::vector<BenchmarkRow> make_extended_rows(const Scenes& scenes) {
  std::vector<BenchmarkRow> rows;
  const auto add_rows = [&](const auto& image, std::string_view type, const std::vector<std::string>& steps) {
    for (const std::string& step : steps)
      rows.push_back(make_row(std::format("{}, {}", step, type), 0, image, {}, {step}));
  };
  add_rows(scenes.photo, "u8", {"gray", "rgb red_low=128", "hsv saturation_low=128", "lab l_low=50"});
  add_rows(scenes.page, "u8",
           {"threshold low=128",
            "auto",
            "gamma",
            "gradient",
            "clahe",
            "gaussian sigma=2",
            "gaussian sigma=50",
            "dog",
            "top-hat radius=4",
            "median radius=1",
            "median radius=2",
            "median radius=4",
            "median radius=7",
            "median radius=15",
            "median radius=50",
            "local-gaussian offset=4.5",
            "niblack contrast=0",
            "wolf contrast=0",
            "nick",
            "su",
            "isauvola range=128",
            "bernsen contrast=25"});
  add_rows(scenes.nuclei, "u16", {"clahe", "median radius=4", "median radius=15", "median radius=50"});
  add_rows(scenes.nuclei, "u16", {"flip", "rotate angle=90", "rotate angle=7", "crop x=33 y=33"});
  add_rows(scenes.page, "u8", {"rotate angle=90", "rotate angle=7"});
  add_rows(scenes.make_float_image(), "float", {"threshold low=600", "gaussian sigma=2", "median radius=2"});
  for (const std::string name : Scenes::mask_names) {
    const BitMask mask = scenes.make_mask(name);
    if (name == "nuclei") {
      rows.push_back(make_row("open radius=10 shape=square", 0, scenes.nuclei, mask, {"open radius=10 shape=square"}));
      continue;
    }
    rows.push_back(make_row("Fill holes, " + name, 0, scenes.nuclei, mask, {"fill-holes"}));
    rows.push_back(make_row("Label image, " + name, 0, scenes.nuclei, mask, {}, compute_label_image));
    rows.push_back(make_row("Label with area, centroid, box, mean, " + name, 0, scenes.nuclei, mask, {},
                            measure_basic_properties));
    rows.push_back(make_row("Exact distance transform, " + name, 0, scenes.nuclei, mask, {}, compute_distance_map));
  }
  return rows;
}

std::vector<BenchmarkRow> make_step_rows(const Scenes& scenes) {
  const BitMask mask = scenes.make_mask("nuclei");
  const AnyImage float_image = scenes.make_float_image();
  std::vector<BenchmarkRow> rows;
  for (const Step& filter : get_default_steps()) {
    if (get_step_family(filter) == Family::labels || find_role_field(filter, Role::layer))
      continue;  // See make_label_rows().
    std::string step(get_step_info(filter).id);
    if (step == "polygon") step += " points=9,9;4000,90;3000,4000";
    if (step == "keep" || step == "drop") step += " min=50";
    if (get_step_family(filter) == Family::region || get_step_family(filter) > Family::colour) {
      rows.push_back(make_row(step, 0, scenes.nuclei, mask, {step}));
      continue;
    }
    rows.push_back(make_row(step + ", u8", 0, scenes.page, {}, {step}));
    rows.push_back(make_row(step + ", u16", 0, scenes.nuclei, {}, {step}));
    rows.push_back(make_row(step + ", float", 0, float_image, {}, {step}));
  }
  for (const std::string_view method : method_names) {
    const std::string step = std::format("auto method={}", method);
    rows.push_back(make_row(step + ", u16", 0, scenes.nuclei, {}, {step}));
  }
  append_preset_rows(rows, scenes, {});
  return rows;
}

std::vector<BenchmarkRow> make_label_rows(const Scenes& scenes) {
  const StepResult nuclei = make_initial_result(make_single_channel_image(scenes.nuclei), scenes.make_mask("nuclei"));
  const StepResult blocks = make_initial_result(make_single_channel_image(scenes.nuclei), scenes.make_block_mask());
  // As a 32-bit label file is loaded.
  const Image<uint32_t> labels = nuclei.mask.make_label_image().transfer_to_backend(get_cpu_backend());
  Image<float> values(get_cpu_backend(), labels.get_size());
  for (int y = 0; y < labels.get_size().height; ++y)
    std::copy_n(labels.get_view().get_row(y), labels.get_size().width, values.get_view().get_row(y));

  std::vector<BenchmarkRow> rows{
      make_label_row(
          "import-labels", "import-labels",
          make_initial_result(make_single_channel_image(values.transfer_to_backend(scenes.nuclei.get_backend())), {}),
          nuclei),
      make_label_row("copy-layer", "copy-layer", make_initial_result(make_single_channel_image(scenes.nuclei), {}),
                     nuclei),
      make_label_row("subtract-layer", "subtract-layer", nuclei, blocks),
      make_label_row("assign-parent", "assign-parent", blocks, nuclei)};
  for (const int distance : {4, 30, 1000}) {
    const std::string step = std::format("expand-labels distance={}", distance);
    rows.push_back(make_label_row(step, step, nuclei, nuclei));
    rows.push_back(make_label_row(step + ", blocks", step, blocks, nuclei));
  }
  return rows;
}

std::vector<BenchmarkRow> make_cell_rows(const Scenes& scenes) {
  const MultiChannelImage image = make_single_channel_image(scenes.nuclei);
  const StepResult nuclei = make_initial_result(image, scenes.make_mask("nuclei"));
  const StepResult blocks = make_initial_result(image, scenes.make_block_mask());
  StepResult cells = nuclei;
  apply_step(parse_step("dilate radius=15"), cells);
  const StepResult giant = make_initial_result(image, scenes.make_mask("giant"));

  std::vector<BenchmarkRow> rows;
  for (const std::string step : {"grow-cells method=distance", "grow-cells method=signal"}) {
    rows.push_back(make_label_row(step, step, cells, nuclei));
    rows.push_back(make_label_row(step + ", giant", step, giant, nuclei));
  }
  for (const std::string step : {"intersect-layer", "add-layer", "xor-layer"})
    rows.push_back(make_label_row(step, step, nuclei, blocks));

  StepResult other = blocks;
  other.set_source_channel(
      GrayImage(scenes.nuclei.get_backend().get_pixel_ops().apply_unary_op(scenes.page, Convert<uint16_t>{}), {}));
  const auto run_colocalise = [nuclei, other, step = parse_step("colocalise")]() -> Result {
    StepResult result = nuclei;
    result.input_layer = &other;
    apply_step(step, result);
    return Array<double>();
  };
  rows.push_back({"colocalise", run_colocalise, 2 * get_result_byte_count(scenes.nuclei)});
  return rows;
}

std::vector<BenchmarkRow> make_stain_rows(const Scenes& scenes) {
  std::vector<BenchmarkRow> rows{make_row("separate-stain, u8", 0, scenes.photo, {}, {"separate-stain"}),
                                 make_row("multi-otsu, u8", 0, scenes.page, {}, {"multi-otsu"})};
  const AnyImage spots = scenes.make_spot_image();
  for (const std::string step : {"spots diameter=6", "spots diameter=12"})
    rows.push_back(make_row(step + ", u16", 0, spots, {}, {step}, compute_label_image));
  return rows;
}

std::vector<BenchmarkRow> make_region_rows(const Scenes& scenes) {
  std::vector<BenchmarkRow> rows;
  for (const Step& filter : get_default_steps()) {
    const Family family = get_step_family(filter);
    if (family <= Family::channel || family >= Family::colour) continue;
    const std::string step(get_step_info(filter).id);
    rows.push_back(make_row(step + ", u16", 0, scenes.nuclei, {}, {"ellipse", step}));
  }
  append_preset_rows(rows, scenes, {"ellipse"});
  return rows;
}

std::vector<BenchmarkRow> make_radius_rows(const Scenes& scenes) {
  const BitMask mask = scenes.make_mask("nuclei");
  std::vector<BenchmarkRow> rows;
  for (const Step& filter : get_default_steps()) {
    for (const Field& field : get_step_fields(filter)) {
      if (field.param.key != "radius" && field.param.key != "sigma") continue;
      for (const double size : {1.0, 4.0, 12.0, 50.0, 200.0}) {
        if (size > field.param.max) continue;
        const std::string step = std::format("{} {}={}", get_step_info(filter).id, field.param.key, size);
        const bool is_mask_step = get_step_family(filter) == Family::mask;
        rows.push_back(
            make_row(step + (is_mask_step ? "" : ", u16"), 0, scenes.nuclei, is_mask_step ? mask : BitMask(), {step}));
        if (!is_mask_step) rows.push_back(make_row(step + ", u8", 0, scenes.page, {}, {step}));
      }
    }
  }
  return rows;
}

std::vector<BenchmarkRow> make_worst_case_mask_rows(const Scenes& scenes) {
  const AnyImage& image = scenes.nuclei;
  std::vector<BenchmarkRow> rows;
  for (const std::string name : Scenes::mask_names) {
    const BitMask mask = scenes.make_mask(name);
    rows.push_back(make_row("Count, " + name, 0, image, mask, {},
                            [](const StepResult& step_result) { return step_result.mask.get_label_map().mask; }));
    rows.push_back(make_row("Fill holes, " + name, 0, image, mask, {"fill-holes"}));
    rows.push_back(make_row("Watershed, " + name, 0, image, mask, {"watershed"}));
    rows.push_back(make_row("Every measure, " + name, 0, image, mask, {}, [](const StepResult& step_result) {
      measure_objects(step_result, get_all_measures());
      return Array<double>();
    }));
  }
  return rows;
}

}  // namespace limen::bench
