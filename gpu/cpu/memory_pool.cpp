#include "gpu/cpu/memory_pool.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <new>

#include "gpu/core/portable.hpp"
#include "gpu/cpu/resource_limits.hpp"

namespace limen::cpu {
namespace {

#ifdef __SANITIZE_ADDRESS__
/// Disables pooling: AddressSanitizer checks the bounds only of blocks from its own allocator.
constexpr size_t min_pooled_bytes = SIZE_MAX;
#else
constexpr size_t min_pooled_bytes = size_t{1} << 17;
#endif
constexpr size_t max_cached_bytes = size_t{512} << 20;
constexpr std::align_val_t cache_line{64};

/// Rounds up to a size class, so that similar sizes, such as run arrays during a slider drag, reuse blocks.
size_t get_block_size(size_t bytes) { return round_up_to_multiple(bytes, std::bit_floor(bytes) / 8); }

}  // namespace

void* MemoryPool::acquire_block(size_t bytes) {
  if (bytes < min_pooled_bytes) return operator new(bytes, cache_line);
  bytes = get_block_size(bytes);
  {
    const std::scoped_lock lock(mutex_);
    if (const auto block = std::ranges::find(free_blocks_, bytes, &Block::bytes); block != free_blocks_.end()) {
      void* memory = block->memory;
      cached_bytes_ -= bytes;
      free_blocks_.erase(block);
      return memory;
    }
  }
  const auto map_block = [&] {
    return mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  };
  void* memory = map_block();
  if (memory == MAP_FAILED) {
    // Cached blocks count against an rlimit.
    const std::scoped_lock lock(mutex_);
    trim_cache(0);
    memory = map_block();
  }
  if (memory == MAP_FAILED) throw std::bad_alloc();
  madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

void MemoryPool::release_block(void* memory, size_t bytes) {
  if (bytes < min_pooled_bytes) return operator delete(memory, cache_line);
  const Block block{memory, get_block_size(bytes)};
  const std::scoped_lock lock(mutex_);
  free_blocks_.push_front(block);
  cached_bytes_ += block.bytes;
  trim_cache(std::min(max_cached_bytes, get_resource_limits().memory_bytes / 8));
}

void MemoryPool::trim_cache(size_t max_bytes) {
  for (; cached_bytes_ > max_bytes; free_blocks_.pop_back()) {
    munmap(free_blocks_.back().memory, free_blocks_.back().bytes);
    cached_bytes_ -= free_blocks_.back().bytes;
  }
}

}  // namespace limen::cpu
