#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <list>
#include <thread>

#include "gpu/eval/image_source.hpp"

namespace limen {

/// The planes of one image, decoded on demand. It keeps the most recently used and reads ahead in the direction of the
/// last move. Thread-safe.
class DecodedPlaneCache {
 public:
  static constexpr size_t read_ahead_count = 2;

  /// The plane that was requested last is kept even if it exceeds `max_bytes`.
  DecodedPlaneCache(std::shared_ptr<const ImageSource> image, size_t max_bytes);

  /// Waits for a plane, from 0, and starts to decode the next ones. Throws Error.
  MultiChannelImage get_plane(int plane);

 private:
  using DecodeTask = std::packaged_task<MultiChannelImage()>;

  struct Entry {
    int plane;
    std::shared_future<MultiChannelImage> image;
  };

  /// Makes `plane` the most recent entry. If it is new, returns the task that the caller must run without the lock.
  DecodeTask find_or_add_entry(int plane);
  void schedule_read_ahead(int plane);
  void run_read_ahead(const std::stop_token& stop);

  std::shared_ptr<const ImageSource> image_;
  size_t capacity_;

  std::mutex mutex_;
  /// The most recently used first.
  std::list<Entry> entries_;
  int last_plane_ = 0;
  int stride_ = 1;
  std::deque<int> scheduled_planes_;
  std::condition_variable_any schedule_changed_;
  /// Declared last, so that it is joined before the other members are destroyed.
  std::jthread prefetch_thread_;
};

}  // namespace limen
