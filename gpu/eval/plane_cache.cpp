#include "gpu/eval/plane_cache.hpp"

#include <algorithm>
#include <utility>

#include "gpu/core/error.hpp"

namespace limen {

DecodedPlaneCache::DecodedPlaneCache(std::shared_ptr<const ImageSource> image, size_t max_bytes)
    : image_(std::move(image)) {
  constexpr size_t max_plane_count = 1024;
  capacity_ = std::clamp<size_t>(max_bytes / image_->get_plane_bytes(), 1, max_plane_count);
}

MultiChannelImage DecodedPlaneCache::get_plane(int plane) {
  std::unique_lock lock(mutex_);
  DecodeTask task = find_or_add_entry(plane);
  const std::shared_future<MultiChannelImage> image = entries_.front().image;
  schedule_read_ahead(plane);
  lock.unlock();
  if (task.valid()) task();
  try {
    return image.get();
  } catch (const Error&) {
    // The cause may be transient, so the next call decodes again.
    lock.lock();
    std::erase_if(entries_, [&](const Entry& entry) { return entry.plane == plane; });
    throw;
  }
}

DecodedPlaneCache::DecodeTask DecodedPlaneCache::find_or_add_entry(int plane) {
  if (const auto entry = std::ranges::find(entries_, plane, &Entry::plane); entry != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, entry);
    return {};
  }
  DecodeTask task([this, plane] { return image_->read_plane(plane); });
  entries_.push_front({plane, task.get_future().share()});
  if (entries_.size() > capacity_) entries_.pop_back();
  return task;
}

void DecodedPlaneCache::schedule_read_ahead(int plane) {
  // Stepping through time in a hyperstack moves by the depth of a z stack.
  const int plane_delta = plane - std::exchange(last_plane_, plane);
  if (plane_delta != 0)
    stride_ = std::abs(plane_delta) == image_->get_stack_depth() ? plane_delta : plane_delta > 0 ? 1 : -1;
  scheduled_planes_.clear();
  for (int next = plane + stride_; scheduled_planes_.size() < std::min(read_ahead_count, capacity_ - 1);
       next += stride_) {
    if (next < 0 || next >= image_->get_plane_count()) break;
    scheduled_planes_.push_back(next);
  }
  if (scheduled_planes_.empty()) return;
  if (!prefetch_thread_.joinable())
    prefetch_thread_ = std::jthread([this](const std::stop_token& stop) { run_read_ahead(stop); });
  schedule_changed_.notify_one();
}

void DecodedPlaneCache::run_read_ahead(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (schedule_changed_.wait(lock, stop, [&] { return !scheduled_planes_.empty(); }) && !stop.stop_requested()) {
    DecodeTask task = find_or_add_entry(scheduled_planes_.front());
    scheduled_planes_.pop_front();
    lock.unlock();
    if (task.valid()) task();
    task = {};
    lock.lock();
  }
}

}  // namespace limen
