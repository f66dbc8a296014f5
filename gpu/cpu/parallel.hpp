#pragma once

#include <algorithm>
#include <functional>

#include "gpu/core/views.hpp"

namespace limen::cpu {

enum class InstructionSet { baseline, avx2, avx512 };

/// The widest instruction set that Highway detects on this processor.
InstructionSet get_instruction_set();

// `flatten` inlines the body and every formula that it calls, so all are compiled for the instruction set.
#ifdef __x86_64__
template <class Body>
[[gnu::flatten,
  gnu::target("avx2,bmi,bmi2,fma,popcnt,avx512f,avx512vl,avx512dq,avx512bw")]] void run_with_avx512(const Body& body) {
  body();
}

template <class Body>
[[gnu::flatten, gnu::target("avx2,bmi,bmi2,fma,popcnt")]] void run_with_avx2(const Body& body) {
  body();
}
#endif

/// Runs `body` compiled for the widest instruction set that the processor supports.
template <class Body>
void run_vectorised_loop(const Body& body) {
#ifdef __x86_64__
  switch (get_instruction_set()) {
    case InstructionSet::avx512: return run_with_avx512(body);
    case InstructionSet::avx2: return run_with_avx2(body);
    case InstructionSet::baseline: break;
  }
#endif
  body();
}

/// The number of chunks of at least `grain_size` items to split `count` into: enough for load balancing, and 1 for a
/// small `count`.
size_t get_chunk_count(size_t count, size_t grain_size);
/// Calls `task` with each index below `chunk_count`, in parallel.
void run_chunks(size_t chunk_count, const std::function<void(size_t chunk)>& task);

/// Calls `body(begin, end)` for chunks of [0, count), in parallel and vectorised.
template <class Body>
void parallel_for_chunks(size_t count, size_t grain_size, const Body& body) {
  const size_t chunk_count = get_chunk_count(count, grain_size);
  run_chunks(chunk_count, [&](size_t chunk) {
    run_vectorised_loop([&] { body(count * chunk / chunk_count, count * (chunk + 1) / chunk_count); });
  });
}

/// Calls `body(top, bottom)` for strips of rows, in parallel. `min_rows` amortises the setup cost of a strip.
template <class Body>
void parallel_for_strips(Size size, int min_rows, const Body& body) {
  constexpr int min_pixels_per_thread = 1 << 15;
  const int grain_size = std::max(min_rows, min_pixels_per_thread / std::max(size.width, 1));
  parallel_for_chunks(size.height, grain_size, [&](size_t top, size_t bottom) { body(int(top), int(bottom)); });
}

}  // namespace limen::cpu
