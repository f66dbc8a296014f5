#include <malloc.h>
#include <sys/resource.h>

#include <format>

#include "app/batch/batch.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/cli/corrected_image.hpp"
#include "app/cli/inputs.hpp"
#include "app/cli/json_values.hpp"
#include "app/cli/progress_bar.hpp"
#include "gpu/cpu/resource_limits.hpp"

namespace limen::cli {
namespace {

void print_plane_json(const std::filesystem::path& file, const batch::PlaneResult& result) {
  Json line{{"file", make_json_string(file.native())},
            {"plane", result.plane + 1},
            {"width", result.size.width},
            {"height", result.size.height},
            {"threshold", make_json_number(result.threshold)},
            {"foreground_pixels", result.counts ? Json(result.counts->foreground_pixel_count) : Json()},
            {"objects", result.counts ? Json(result.counts->object_count) : Json()},
            {"backend", result.backend}};
  if (!result.layer_name.empty()) line["layer"] = make_json_string(result.layer_name);
  if (!result.note.empty()) line["note"] = make_json_string(result.note);
  print_line(line.dump());
}

std::string describe_result(const batch::PlaneResult& result) {
  if (!result.counts) return std::format("{} x {} pixels, no threshold", result.size.width, result.size.height);
  return std::format("{}foreground {:.2f}%, objects {}",
                     result.threshold ? std::format("threshold {:.7g}, ", *result.threshold) : "",
                     100 * result.counts->get_area_fraction(), result.counts->object_count);
}

/// glibc reserves 64 MiB of address space for each thread's arena, which would use up RLIMIT_AS.
void limit_malloc_arenas() {
  const size_t address_space_bytes = cpu::get_soft_rlimit(RLIMIT_AS);
  if (address_space_bytes != SIZE_MAX)
    mallopt(M_ARENA_MAX, int(std::clamp<size_t>(address_space_bytes >> 29, 1, 1024)));
}

}  // namespace

int run_recipe(batch::Request request, const std::optional<Provenance>& recipe_origin, bool json) {
  limit_malloc_arenas();
  Inputs inputs = gather_inputs(request.files, NamedOutputs::skip, request.group_pattern);
  request.files = std::move(inputs.files);
  request.groups = std::move(inputs.groups);
  request.protected_files.append_range(inputs.other_files);
  bind_corrections(request, recipe_origin);
  const std::string_view noun = request.groups.empty() ? "files" : "groups";
  const bool prints_results = json || (request.images.empty() && request.tables.empty());
  request.needs_counts = prints_results;
  batch::Batch batch(std::move(request));
  for (const std::string& note : batch.get_plan().get_notes()) print_diagnostic(note);

  ProgressBar progress_bar;
  const auto print_message = [&](const std::string& message) {
    progress_bar.erase_line();
    print_diagnostic(message);
  };
  const auto print_result = [&](const batch::FileResult& result) {
    if (!result.message.empty()) print_message(result.message);
    for (const batch::PlaneResult& plane : result.planes) {
      if (!plane.note.empty()) print_message(std::format("{}: {}", plane.location, plane.note));
      if (!prints_results) continue;
      progress_bar.erase_line();
      json ? print_plane_json(result.file, plane) : print_line(plane.location + ": " + describe_result(plane));
    }
  };
  try {
    const batch::BatchProgress progress =
        batch.process_files({print_result, [&](const batch::BatchProgress& current_progress) {
                               progress_bar.show_progress(current_progress);
                             }});
    if (progress.resumed_count > 0)
      print_message(std::format("{} of {} {} were done already", progress.resumed_count, progress.file_count, noun));
    if (progress.failed_count > 0 && progress.file_count > 1)
      print_message(std::format("{} of {} {} failed", progress.failed_count, progress.file_count, noun));
    return progress.failed_count == 0 && inputs.is_complete ? exit_success : exit_failure;
  } catch (const batch::OutputExistsError& error) {
    print_message(error.what());
    return exit_failure;
  } catch (const Error& error) {
    print_message(error.what());
    print_message("the run is unfinished; --resume goes on with it");
    return exit_failure;
  }
}

}  // namespace limen::cli
