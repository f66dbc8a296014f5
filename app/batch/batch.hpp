#pragma once

#include <functional>
#include <stop_token>

#include "app/batch/backend_selector.hpp"
#include "app/batch/batch_memory.hpp"
#include "app/batch/results.hpp"
#include "app/batch/tables.hpp"

namespace limen::batch {

/// Called on the batch's threads, one call at a time. An exception aborts the batch.
struct Listener {
  /// In the order of the inputs.
  std::function<void(const FileResult&)> on_result = [](const FileResult&) {};
  std::function<void(const BatchProgress&)> on_progress = [](const BatchProgress&) {};
};

/// Runs a recipe on many files. Each thread reads, computes and writes one file at a time, so the three phases overlap
/// across files while a file's pixels stay in one core's cache.
class Batch {
 public:
  /// Throws Error for an invalid `request`, before any output is written.
  explicit Batch(Request request, BackendSelector::Chooser chooser = choose_backend);

  const Plan& get_plan() const { return plan_; }

  /// Call it once. A failed input is reported as a FileResult; only a table write failure aborts the batch, with a
  /// FileError. Cancelling through `stop` keeps the outputs of finished files and writes no combined table.
  BatchProgress process_files(const Listener& listener = {}, const std::stop_token& stop = {});

 private:
  class OrderedResultReporter;

  size_t get_thread_count() const;
  FileResult process_file(size_t index, const std::stop_token& stop,
                          const std::function<void(double)>& report_progress);

  Plan plan_;
  BackendSelector backends_;
  TableWriter tables_;
  size_t core_count_;
  /// Reserved before any memory.
  MemoryBudget compute_slots_;
  BatchMemory memory_;
};

}  // namespace limen::batch
