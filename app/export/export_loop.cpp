#include "app/export/export_loop.hpp"

#include <ranges>

namespace limen {
namespace {

uint64_t estimate_table_bytes(const StepResult& result, std::span<const Measure> measures) {
  const size_t channel_count = result.source.channels.size();
  uint64_t bytes_per_object = estimate_measurement_bytes(channel_count);
  // The back end and the table each hold a copy of a column.
  for (const Measure measure : measures) {
    bytes_per_object += 2 * sizeof(double) * (is_intensity(measure) ? channel_count : 1);
  }
  return bytes_per_object * result.mask.get_label_map().count;
}

}  // namespace

uint64_t estimate_measurement_bytes(size_t channel_count) {
  // The sums and the hull behind the shape measures, and the sums behind one channel's intensities.
  constexpr uint64_t shape_bytes = 160;
  constexpr uint64_t intensity_bytes = 40;
  return shape_bytes + channel_count * intensity_bytes;
}

std::list<ImageExport> export_planes(Evaluator& evaluator, const ExportRequest& request, const InputFiles& inputs,
                                     const ExportCallbacks& callbacks) {
  const EvaluationRequest& evaluation_request = request.provenance.request;
  const ImageFile& file = get_image_file(*evaluation_request.image);
  const int plane_count = evaluation_request.get_requested_plane_count();
  return evaluator.run_with_cpu_fallback(evaluation_request, [&] {
    callbacks.on_start();
    std::list<ImageExport> images;
    for (const ImageTarget& target : request.images) {
      images.emplace_back(target.output, target.path, file.get_info(), plane_count, inputs,
                          evaluation_request.plane.value_or(0), request.provenance.select_layer(target.layer_index));
    }
    evaluator.evaluate_planes(evaluation_request, {.stop = request.stop}, [&](const Evaluation& evaluation) {
      for (auto&& [image, target] : std::views::zip(images, request.images)) {
        image.add_entry(evaluation.layers[target.layer_index].get_last_result());
      }
      for (const TableTarget& target : request.tables) {
        std::optional<MemoryBudget::Reservation> reservation;
        if (request.table_memory && target.kind == TableKind::objects) {
          const StepResult& result = evaluation.layers[target.layer_index].get_last_result();
          reservation.emplace(*request.table_memory, estimate_table_bytes(result, request.table_options.measures));
        }
        callbacks.on_table(target,
                           make_layer_table(evaluator, evaluation, file.get_path(), target, request.table_options));
      }
      callbacks.on_plane(evaluation);
    });
    return images;
  });
}

}  // namespace limen
