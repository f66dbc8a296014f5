#include "app/model/session/result_saver.hpp"

#include <format>

#include "app/base/temporary_directory.hpp"
#include "app/batch/batch.hpp"
#include "app/io/png/png_writer.hpp"
#include "app/model/preview/view_pixels.hpp"
#include "app/model/session/clipboard.hpp"
#include "app/recipe_io/label_files.hpp"

namespace limen::gui {
namespace {

/// Further failures are only counted.
constexpr size_t max_export_error_notices = 3;
/// Each update costs a frame.
constexpr std::chrono::milliseconds export_progress_interval(200);

}  // namespace

void ResultSaver::start_save(SaveRequest request, std::filesystem::path path) {
  std::vector<std::filesystem::path> open_paths;
  for (const Document& document : documents_->get_documents()) {
    open_paths.push_back(document.file->get_path());
    open_paths.append_range(list_label_files(document.layers.make_recipe(), document.file->get_path()));
    open_paths.append_range(document.get_info().companion_files);
  }
  tasks_->run_task(
      write_queue_, "Saving…",
      [this, request = std::move(request), path = std::move(path), open_paths](const std::stop_token& stop) {
        try {
          save_output(*evaluator_, request, path, InputFiles(open_paths), [&](int saved_count, int plane_count) {
            if (stop.stop_requested()) throw OperationCancelled();
            if (plane_count == 1) return;
            tasks_->post_progress(std::format("Saving plane {} of {}…", saved_count, plane_count),
                                  double(saved_count) / plane_count);
          });
          tasks_->post_notice(Notice::Kind::success, std::format("Saved {}", escape_non_printable(path)));
        } catch (const OperationCancelled&) {
          tasks_->post_notice(Notice::Kind::error, "Not saved. Cancelled.");
        } catch (const std::exception& error) {
          tasks_->post_notice(Notice::Kind::error, std::format("Not saved. {}", error.what()));
        }
        return [] {};
      });
}

void ResultSaver::start_view_copy(EvaluationRequest request, View view, RgbBytes mask_colour) {
  const auto write_view = [this, request = std::move(request), view, mask_colour](OutputFile& file,
                                                                                  const std::stop_token& stop) {
    const auto [raster, pixel_size] = evaluator_->run_with_cpu_fallback(request, [&] {
      // An earlier layer may have failed without affecting this one.
      EvaluationOptions options{stop};
      options.keeps_partial_results = true;
      const Evaluation evaluation = evaluator_->evaluate_plane(request, options);
      if (const std::exception_ptr failure = evaluation.layers.back().failure) std::rethrow_exception(failure);
      const StepResult& result = evaluation.layers.back().get_last_result();
      return std::pair(make_view_raster(view, result, mask_colour), result.pixel_size);
    });
    write_png(file, raster, {}, pixel_size, "");
  };
  start_copy("image/png", write_view, std::format("Copied the {} view.", get_view_info(view).title));
}

void ResultSaver::start_text_copy(std::function<std::string()> make_text, std::string success_message) {
  const auto write_text = [make_text = std::move(make_text)](OutputFile& file, const std::stop_token&) {
    file.write_bytes(make_text());
  };
  start_copy("UTF8_STRING", write_text, std::move(success_message));
}

void ResultSaver::start_copy(std::string type, std::function<void(OutputFile&, const std::stop_token&)> write_content,
                             std::string success_message) {
  tasks_->run_task(write_queue_, "Copying…",
                   [this, type = std::move(type), write_content = std::move(write_content),
                    message = std::move(success_message)](const std::stop_token& stop) {
                     try {
                       const TemporaryDirectory directory;
                       OutputFile file(directory.get_path() / "clipboard");
                       write_content(file, stop);
                       write_clipboard(file, type);
                       tasks_->post_notice(Notice::Kind::success, message);
                     } catch (const OperationCancelled&) {
                       tasks_->post_notice(Notice::Kind::error, "Not copied. Cancelled.");
                     } catch (const std::exception& error) {
                       tasks_->post_notice(Notice::Kind::error, std::format("Not copied. {}", error.what()));
                     }
                     return [] {};
                   });
}

void ResultSaver::start_batch_export(batch::Request request) {
  tasks_->run_task(write_queue_, "Exporting…", [this, request = std::move(request)](const std::stop_token& stop) {
    size_t error_count = 0;
    const auto handle_result = [&](const batch::FileResult& result) {
      if (result.message.empty() || ++error_count > max_export_error_notices) return;
      tasks_->post_notice(Notice::Kind::error, result.message);
    };
    auto next_update_time = std::chrono::steady_clock::now();
    const auto report_progress = [&](const batch::BatchProgress& progress) {
      if (std::chrono::steady_clock::now() < next_update_time) return;
      next_update_time = std::chrono::steady_clock::now() + export_progress_interval;
      tasks_->post_progress(std::format("Exported {} of {} images…", progress.finished_count, progress.file_count),
                            progress.get_fraction());
    };
    try {
      batch::Batch batch(request);
      for (const std::string& note : batch.get_plan().get_notes()) tasks_->post_notice(Notice::Kind::warning, note);
      const batch::BatchProgress progress = batch.process_files({handle_result, report_progress}, stop);
      const size_t exported_count = progress.finished_count - progress.failed_count;
      const bool was_cancelled = progress.finished_count < progress.file_count;
      tasks_->post_notice(
          exported_count == progress.file_count ? Notice::Kind::success : Notice::Kind::warning,
          std::format("{}Exported {} of {} images to {}{}", was_cancelled ? "Cancelled. " : "", exported_count,
                      progress.file_count, escape_non_printable(request.output_directory),
                      was_cancelled && !request.tables.empty() ? ", but no tables." : ""));
    } catch (const batch::OutputExistsError&) {
      tasks_->post_notice(Notice::Kind::error, std::format("Not exported. {} holds earlier results; name a new folder.",
                                                           escape_non_printable(request.output_directory)));
    } catch (const Error& error) {
      tasks_->post_notice(Notice::Kind::error, std::format("Not exported. {}", error.what()));
    }
    return [] {};
  });
}

}  // namespace limen::gui
