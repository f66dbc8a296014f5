#pragma once

#include <atomic>
#include <memory>
#include <string_view>

#include "gpu/core/portable.hpp"

namespace limen {

class PixelOps;
class WindowOps;
class ObjectOps;
class RuleOps;

/// Times the operations that one thread gives a back end between Backend::start_timer() and stop_timer().
class StreamTimer {
 public:
  virtual ~StreamTimer() = default;

  virtual void stop_timer() = 0;
  /// Waits until the timed operations have finished.
  virtual double get_milliseconds() const = 0;
};

std::unique_ptr<StreamTimer> start_host_timer();

/// A memory space (host or CUDA device) and the image operations that execute in it.
///
/// Thread-safe. Each thread's operations execute in order but asynchronously, so call synchronize_stream() before
/// passing a result to another thread.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// "cpu" or "cuda".
  virtual std::string_view get_name() const = 0;
  /// Whether the host may dereference this back end's memory.
  virtual bool is_host() const = 0;

  /// Returns uninitialised memory, aligned to 64 bytes. Freed blocks are pooled, so repeated allocations are cheap.
  std::shared_ptr<void> allocate_memory(size_t bytes);
  size_t get_bytes_in_use() const { return bytes_in_use_; }
  /// Returns the peak usage since the last call, and resets the peak to the current usage.
  size_t exchange_peak_bytes() { return peak_bytes_.exchange(bytes_in_use_); }
  /// The total memory of the device or host, in bytes.
  virtual size_t get_capacity() const = 0;

  virtual void fill_memory(void* memory, uint8_t byte, size_t bytes) = 0;
  virtual void upload_bytes(void* memory, const void* host, size_t bytes) = 0;
  /// Blocks until the copy is complete.
  virtual void download_bytes(void* host, const void* memory, size_t bytes) = 0;
  virtual void synchronize_stream() = 0;

  /// The default uses the host's clock, which suits a back end whose operations are synchronous.
  virtual std::unique_ptr<StreamTimer> start_timer() { return start_host_timer(); }
  /// The memory's peak rate of reads and writes together, in bytes per second; 0 if it is unknown. The first call may
  /// take 0.1 s to measure it.
  virtual double get_peak_bandwidth() { return 0; }
  /// The total of all copies from device memory to the host so far.
  virtual size_t get_downloaded_bytes() const { return 0; }

  virtual PixelOps& get_pixel_ops() = 0;
  virtual WindowOps& get_window_ops() = 0;
  virtual ObjectOps& get_object_ops() = 0;
  virtual RuleOps& get_rule_ops() = 0;

 private:
  virtual void* acquire_block(size_t bytes) = 0;
  virtual void release_block(void* memory, size_t bytes) = 0;

  std::atomic<size_t> bytes_in_use_ = 0;
  std::atomic<size_t> peak_bytes_ = 0;
};

}  // namespace limen
