#pragma once

#include <list>
#include <mutex>

namespace limen::cpu {

/// Caches large freed blocks. The page faults of a newly mapped block cost more than most filters.
class MemoryPool {
 public:
  void* acquire_block(size_t bytes);
  void release_block(void* memory, size_t bytes);

 private:
  struct Block {
    void* memory;
    size_t bytes;
  };

  void trim_cache(size_t max_bytes);

  std::mutex mutex_;
  /// Most recently used first.
  std::list<Block> free_blocks_;
  size_t cached_bytes_ = 0;
};

}  // namespace limen::cpu
