#include "app/batch/file_job.hpp"

#include <format>
#include <ranges>

#include "app/batch/absolute_levels.hpp"

namespace limen::batch {
namespace {

// The object count is unknown before the steps run, so assume the densest mask: a run in every second pixel and an
// object in every fourth.
constexpr uint64_t max_run_bytes_per_pixel = (sizeof(Run) + sizeof(uint32_t)) / 2;
constexpr uint64_t min_pixels_per_object = 4;

/// For a plane whose pixel type differs from the first plane's, which the file's header does not reveal.
void check_has_no_absolute_level(const Recipe& recipe, const std::filesystem::path& location) {
  if (const std::optional<std::string> level = find_absolute_level(recipe)) {
    throw FileError(location, std::format("'{}' is an absolute level, but the planes mix pixel types; choose one with "
                                          "--plane, or use an automatic threshold such as 'auto'",
                                          *level));
  }
}

}  // namespace

FileJob::FileJob(const Plan& plan, const std::filesystem::path& path)
    : plan_(plan),
      file_(std::make_shared<const ImageFile>(plan.get_request().open_input(path))),
      provenance_(plan.get_request().make_provenance(path)),
      first_plane_(provenance_.request.plane.value_or(0)),
      plane_count_(provenance_.request.plane ? 1 : file_->get_plane_count()) {
  file_->require_plane(first_plane_);
  plan.check_regions(path);
  provenance_.request.image = file_;
  // After the headers, so that reading a plane fails if the file changes while it is hashed.
  if (plan.get_request().has_outputs()) provenance_.image_hash = provenance_.compute_image_hash();
}

uint64_t FileJob::estimate_working_bytes() const {
  // A float image for scratch and one for labels.
  uint64_t bytes_per_pixel = 2 * sizeof(float);
  bool measures_objects = false;
  for (const Step& step : provenance_.request.recipe.layers | std::views::transform(&Layer::steps) | std::views::join) {
    // A step result holds a region's few bit masks, a float image or, from the threshold on, the runs of its objects.
    const Family family = get_step_family(step);
    bytes_per_pixel += family == Family::region ? 1 : family < Family::global ? sizeof(float) : max_run_bytes_per_pixel;
    measures_objects |= family == Family::objects;
  }
  if (measures_objects) bytes_per_pixel += estimate_measurement_bytes(0) / min_pixels_per_object;
  // Each geometry step copies all channels. A rotation doubles the area of a square at most.
  const size_t geometry_count = provenance_.request.recipe.get_geometry_steps().size();
  if (geometry_count > 0) bytes_per_pixel *= 2;
  return get_read_ahead_bytes(provenance_.request) + 2 * geometry_count * file_->get_plane_bytes() +
         bytes_per_pixel * file_->get_info().size.get_area();
}

FileJob::PendingOutputs FileJob::process_planes(Evaluator& evaluator, TableWriter::InputRows& rows,
                                                MemoryBudget& table_memory, const std::stop_token& stop,
                                                const std::function<void(double)>& report_progress) const {
  const std::filesystem::path& path = file_->get_path();
  const ExportRequest request{.provenance = provenance_,
                              .images = plan_.list_image_targets(path),
                              .tables = plan_.get_request().list_table_targets(path),
                              .table_options = plan_.get_request().get_table_options(path),
                              .table_memory = &table_memory,
                              .stop = stop};
  for (const ImageTarget& target : request.images) plan_.prepare_output_path(target.path);

  PendingOutputs outputs;
  // The plane in progress. call_with_path_context() reads it when an error occurs.
  std::filesystem::path location;
  size_t first_pixel_type = 0;
  int reported_plane = first_plane_;
  const auto start_export = [&] {
    location = format_location(first_plane_);
    outputs.planes.clear();
    rows.clear_rows();
  };
  const auto finish_plane = [&](const Evaluation& evaluation) {
    const int plane = *evaluation.request.plane;
    const size_t pixel_type = evaluation.layers.front().results.front().source.channels.front().index();
    if (plane == first_plane_) first_pixel_type = pixel_type;
    if (pixel_type != first_pixel_type) check_has_no_absolute_level(evaluation.request.recipe, location);
    for (size_t index = 0; index < evaluation.layers.size(); ++index) {
      outputs.planes.push_back(make_plane_result(evaluation, index));
    }
    location = format_location(plane + 1);
    // The CPU fallback repeats planes that were reported already.
    if (plane != reported_plane) return;
    if (++reported_plane < first_plane_ + plane_count_) report_progress(1.0 / plane_count_);
  };
  const auto add_rows = [&](const TableTarget& target, Table table) { rows.add_plane_rows(target, std::move(table)); };
  outputs.images = call_with_path_context(location, [&] {
    return export_planes(evaluator, request, plan_.get_inputs(), {start_export, add_rows, finish_plane});
  });
  return outputs;
}

void FileJob::commit_outputs(PendingOutputs& outputs, TableWriter::InputRows& rows) const {
  // Check all paths first, so that a conflict for one image commits none of them.
  std::vector<IfExists> policies;
  for (const ImageTarget& target : plan_.list_image_targets(file_->get_path())) {
    policies.push_back(plan_.get_replace_policy(target, file_->get_path()));
  }
  for (auto&& [image, policy] : std::views::zip(outputs.images, policies)) image.commit_file(policy);
  rows.commit_rows();
}

std::string FileJob::format_location(int plane) const {
  return escape_non_printable(file_->get_path()) +
         (file_->get_plane_count() > 1 ? std::format(", plane {}", plane + 1) : "");
}

PlaneResult FileJob::make_plane_result(const Evaluation& evaluation, size_t layer_index) const {
  const StepResult& last = evaluation.layers[layer_index].get_last_result();
  const int plane = *evaluation.request.plane;
  PlaneResult result{plane,
                     {},
                     format_location(plane),
                     last.gray.get_size(),
                     last.get_threshold(),
                     {},
                     last.gray.get_backend().get_name(),
                     last.note};
  if (evaluation.layers.size() > 1) {
    result.layer_name = evaluation.request.recipe.layers[layer_index].name;
    result.location += std::format(", layer {}", escape_non_printable(result.layer_name));
  }
  if (last.mask && plan_.get_request().needs_counts) result.counts = compute_totals(last);
  return result;
}

}  // namespace limen::batch
