#pragma once

#include "app/base/memory_budget.hpp"
#include "gpu/dispatch/cpu_backend.hpp"
#include "gpu/eval/evaluator.hpp"

namespace limen::batch {

/// The memory that the files in progress reserve from, in multiples of the Evaluator's budget for a back end: four on a
/// device, and on the host two for pixels and two for object tables. Thread-safe.
class BatchMemory {
 public:
  // A thread reserves from these in this order, which rules out a deadlock.
  MemoryBudget& get_host_budget() { return host_; }
  MemoryBudget& get_device_budget(const Backend& device) {
    std::call_once(device_once_, [&] { device_.emplace(4 * get_evaluator_budget(device)); });
    return *device_;
  }
  MemoryBudget& get_table_budget() { return tables_; }

 private:
  static size_t get_evaluator_budget(const Backend& backend) { return Evaluator().get_memory_budget(backend); }

  MemoryBudget host_{2 * get_evaluator_budget(get_cpu_backend())};
  std::once_flag device_once_;
  std::optional<MemoryBudget> device_;
  MemoryBudget tables_{host_.get_total()};
};

}  // namespace limen::batch
