#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace limen {

/// A fixed amount of memory, or of another resource, that threads reserve in FIFO order.
class MemoryBudget {
 public:
  /// Blocks until `bytes` are available and holds them until destruction. A request above the total is clamped to the
  /// total.
  class Reservation {
   public:
    Reservation(MemoryBudget& budget, uint64_t bytes) : budget_(budget), bytes_(std::min(bytes, budget.total_)) {
      const std::scoped_lock queue_lock(budget_.queue_mutex_);
      std::unique_lock lock(budget_.mutex_);
      budget_.released_.wait(lock, [&] { return budget_.reserved_ + bytes_ <= budget_.total_; });
      budget_.reserved_ += bytes_;
    }
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;
    ~Reservation() {
      const std::scoped_lock lock(budget_.mutex_);
      budget_.reserved_ -= bytes_;
      budget_.released_.notify_one();
    }

   private:
    MemoryBudget& budget_;
    uint64_t bytes_;
  };

  explicit MemoryBudget(uint64_t total) : total_(total) {}

  uint64_t get_total() const { return total_; }

 private:
  uint64_t total_;
  uint64_t reserved_ = 0;
  /// Held while waiting, so that small reservations cannot starve a large one.
  std::mutex queue_mutex_;
  std::mutex mutex_;
  std::condition_variable released_;
};

}  // namespace limen
