#include "app/batch/batch.hpp"

#include <sys/resource.h>
#include <tbb/task_arena.h>

#include <format>
#include <future>

#include "app/batch/file_job.hpp"
#include "gpu/dispatch/cpu_backend.hpp"

namespace limen::batch {
namespace {

/// Up to this size, one core per file is faster than parallelizing each file across all cores.
constexpr double max_single_thread_pixels = 16e6;
constexpr size_t max_sync_thread_count = 16;
/// Keeps the threads' stacks, which count against RLIMIT_AS and RLIMIT_DATA, a small fraction of the limit.
constexpr size_t min_bytes_per_thread = size_t{64} << 20;

/// Runs the parallel loops inside `function` on the calling thread only.
auto run_single_threaded(auto&& function) {
  thread_local tbb::task_arena arena(1);
  return arena.execute(function);
}

}  // namespace

/// Counts results and forwards them to the listener in input order.
class Batch::OrderedResultReporter {
 public:
  OrderedResultReporter(const Listener& listener, size_t file_count)
      : listener_(listener), progress_{.file_count = file_count} {}

  const BatchProgress& get_progress() const { return progress_; }

  void add_progress(double fraction) {
    const std::scoped_lock lock(mutex_);
    progress_.in_progress += fraction;
    listener_.on_progress(progress_);
  }

  /// `reported_fraction` is the sum of this file's add_progress() calls.
  void record_result(size_t index, FileResult result, double reported_fraction) {
    using enum FileResult::State;
    const std::scoped_lock lock(mutex_);
    progress_.in_progress -= reported_fraction;
    progress_.finished_count += result.state != cancelled ? 1 : 0;
    progress_.resumed_count += result.state == resumed ? 1 : 0;
    progress_.failed_count += result.state == failed ? 1 : 0;
    pending_results_.emplace(index, std::move(result));
    while (const auto node = pending_results_.extract(next_report_index_)) {
      listener_.on_result(node.mapped());
      ++next_report_index_;
    }
    listener_.on_progress(progress_);
  }

 private:
  const Listener& listener_;
  std::mutex mutex_;
  BatchProgress progress_;
  std::map<size_t, FileResult> pending_results_;
  size_t next_report_index_ = 0;
};

Batch::Batch(Request request, BackendSelector::Chooser chooser)
    : plan_(std::move(request)),
      backends_(plan_.get_request().evaluation.backend, std::move(chooser)),
      tables_(plan_),
      core_count_(std::min<size_t>(tbb::this_task_arena::max_concurrency(), cpu::get_resource_limits().core_count)),
      // The extra slot keeps the cores busy while a thread blocks on reading.
      compute_slots_(core_count_ + 1) {}

size_t Batch::get_thread_count() const {
  const Request& request = plan_.get_request();
  // Threads beyond the compute slots block on syncing their outputs while the others keep the cores busy.
  const size_t sync_thread_count = request.has_outputs() ? std::min(core_count_ + 2, max_sync_thread_count) : 0;
  size_t layer_count = 1;
  for (const auto* evaluation : request.list_evaluations())
    layer_count = std::max(layer_count, evaluation->recipe.layers.size());
  const size_t descriptors_per_thread = request.images.size() * layer_count + 3;
  return std::min({compute_slots_.get_total() + sync_thread_count, request.files.size(),
                   cpu::get_soft_rlimit(RLIMIT_NOFILE) * 3 / 4 / descriptors_per_thread,
                   get_cpu_backend().get_capacity() / min_bytes_per_thread});
}

BatchProgress Batch::process_files(const Listener& listener, const std::stop_token& stop) {
  const size_t file_count = plan_.get_request().files.size();
  OrderedResultReporter reporter(listener, file_count);
  std::stop_source stop_source;
  const std::stop_callback forward_stop(stop, [&] { stop_source.request_stop(); });
  std::atomic<size_t> next_index = 0;
  const auto run_worker = [&] {
    try {
      for (size_t index = next_index++; index < file_count && !stop_source.stop_requested(); index = next_index++) {
        double reported_fraction = 0;
        FileResult result = process_file(index, stop_source.get_token(), [&](double fraction) {
          reported_fraction += fraction;
          reporter.add_progress(fraction);
        });
        reporter.record_result(index, std::move(result), reported_fraction);
      }
    } catch (...) {
      stop_source.request_stop();
      throw;
    }
  };

  // Dedicated threads rather than TBB tasks, since they block on disk I/O and memory reservations.
  std::vector<std::future<void>> workers;
  for (size_t thread_count = get_thread_count(); thread_count > 1; --thread_count) {
    try {
      workers.push_back(std::async(std::launch::async, run_worker));
    } catch (const std::system_error&) {
      // RLIMIT_NPROC or a cgroup's pids.max allows no more threads; the existing ones process all files.
      break;
    }
  }
  run_worker();
  for (std::future<void>& worker : workers) worker.get();

  reporter.get_progress().finished_count == file_count ? tables_.commit_tables() : tables_.discard_journal();
  return reporter.get_progress();
}

FileResult Batch::process_file(size_t index, const std::stop_token& stop,
                               const std::function<void(double)>& report_progress) {
  const Request& request = plan_.get_request();
  FileResult result{request.files[index]};
  const auto compute_file = [&] {
    std::optional<MemoryBudget::Reservation> compute_slot(std::in_place, compute_slots_, 1);
    if (stop.stop_requested()) return FileResult::State::cancelled;
    const FileJob job(plan_, result.file);
    TableWriter::InputRows rows(tables_, index, job.get_provenance().image_hash);
    if (request.resume && plan_.has_current_images(job.get_provenance()) && rows.restore_rows()) {
      return FileResult::State::resumed;
    }

    std::optional<MemoryBudget::Reservation> host_reservation(std::in_place, memory_.get_host_budget(),
                                                              job.estimate_working_bytes());
    std::optional<MemoryBudget::Reservation> device_reservation;
    const size_t remaining_file_count = request.files.size() - index;
    const auto select_backend = [&](BackendChoice choice) -> Backend& {
      if (choice == BackendChoice::cpu) return get_cpu_backend();
      Backend& backend = backends_.select_backend(job.get_pixel_count() * double(remaining_file_count));
      if (!backend.is_host() && !device_reservation) {
        device_reservation.emplace(memory_.get_device_budget(backend), job.estimate_working_bytes());
      }
      return backend;
    };
    const auto move_batch_to_cpu = [&](const ImageSource&, const std::string& reason) {
      device_reservation.reset();
      if (!backends_.switch_to_cpu()) return;
      result.message = std::format("{}: {}; going on with the CPU", escape_non_printable(result.file), reason);
    };
    // Files share no results, so each has an Evaluator of its own.
    Evaluator evaluator({.select_backend = select_backend, .on_cpu_fallback = move_batch_to_cpu});
    const auto run_job = [&] {
      return job.process_planes(evaluator, rows, memory_.get_table_budget(), stop, report_progress);
    };
    const bool fills_all_cores = remaining_file_count > core_count_ &&
                                 job.estimate_working_bytes() * core_count_ <= memory_.get_host_budget().get_total();
    FileJob::PendingOutputs outputs =
        fills_all_cores && job.get_pixel_count() <= max_single_thread_pixels ? run_single_threaded(run_job) : run_job();
    device_reservation.reset();
    host_reservation.reset();
    compute_slot.reset();
    job.commit_outputs(outputs, rows);
    result.planes = std::move(outputs.planes);
    return FileResult::State::done;
  };

  try {
    result.state = call_with_path_context(result.file, compute_file);
  } catch (const OperationCancelled&) {
    result.state = FileResult::State::cancelled;
  } catch (const JournalError&) {
    throw;
  } catch (const FileError& error) {
    return {result.file, FileResult::State::failed, {}, error.what()};
  } catch (const std::exception& error) {
    return {result.file, FileResult::State::failed, {}, FileError(result.file, error.what()).what()};
  }
  return result;
}

}  // namespace limen::batch
