#include "gpu/core/backend.hpp"

#include <chrono>

namespace limen {
namespace {

class HostTimer final : public StreamTimer {
 public:
  void stop_timer() override { stop_time_ = std::chrono::steady_clock::now(); }
  double get_milliseconds() const override {
    return std::chrono::duration<double, std::milli>(stop_time_ - start_time_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_time_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point stop_time_ = start_time_;
};

}  // namespace

std::unique_ptr<StreamTimer> start_host_timer() { return std::make_unique<HostTimer>(); }

std::shared_ptr<void> Backend::allocate_memory(size_t bytes) {
  if (bytes == 0) return {};
  void* memory = acquire_block(bytes);
  const size_t in_use = bytes_in_use_ += bytes;
  for (size_t peak = peak_bytes_; peak < in_use && !peak_bytes_.compare_exchange_weak(peak, in_use);) {
  }
  return {memory, [this, bytes](void* block) {
            bytes_in_use_ -= bytes;
            release_block(block, bytes);
          }};
}

}  // namespace limen
