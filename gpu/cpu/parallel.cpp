#include "gpu/cpu/parallel.hpp"

#include <hwy/targets.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <future>

namespace limen::cpu {

InstructionSet get_instruction_set() {
  // Cached, because the query executes CPUID, which takes microseconds in a virtual machine.
  static const int64_t targets = hwy::SupportedTargets();
  if ((targets & HWY_AVX3) != 0) return InstructionSet::avx512;
  return (targets & HWY_AVX2) != 0 ? InstructionSet::avx2 : InstructionSet::baseline;
}

size_t get_chunk_count(size_t count, size_t grain_size) {
  const size_t core_count = tbb::this_task_arena::max_concurrency();
  const size_t chunk_count = std::clamp<size_t>(count / std::max<size_t>(grain_size, 1), 1, 4 * core_count);
  return count == 0 ? 0 : chunk_count > core_count ? chunk_count / core_count * core_count : chunk_count;
}

#ifdef __SANITIZE_THREAD__
// ThreadSanitizer cannot see the synchronisation inside the TBB library, so disable TBB's workers and run chunks with
// std::async.
const tbb::global_control no_workers(tbb::global_control::max_allowed_parallelism, 1);

void run_chunks(size_t chunk_count, const std::function<void(size_t)>& task) {
  const auto run_alternate_chunks = [&](size_t first) {
    for (size_t chunk = first; chunk < chunk_count; chunk += 2) task(chunk);
  };
  std::future<void> odd =
      chunk_count > 1 ? std::async(std::launch::async, run_alternate_chunks, 1) : std::future<void>();
  run_alternate_chunks(0);
  if (odd.valid()) odd.get();
}
#else
void run_chunks(size_t chunk_count, const std::function<void(size_t)>& task) {
  if (chunk_count == 1) return task(0);
  // Isolate the loop, so that a thread waiting here while holding a lock cannot steal an outer task that needs that
  // lock.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(size_t{0}, chunk_count, task, tbb::simple_partitioner{}); });
}
#endif

}  // namespace limen::cpu
