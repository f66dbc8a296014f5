#include <tbb/global_control.h>

#include <algorithm>

#include "gpu/cpu/memory_pool.hpp"
#include "gpu/cpu/parallel.hpp"
#include "gpu/cpu/primitives.hpp"
#include "gpu/cpu/resource_limits.hpp"

namespace limen {
namespace {

/// The best rate of a parallel copy between buffers that exceed the caches.
double measure_copy_bandwidth(Backend& backend) {
  const size_t byte_count = std::min(size_t{128} << 20, backend.get_capacity() / 32);
  const auto source = Array<uint8_t>::make_zeros(backend, byte_count);
  Array<uint8_t> target(backend, byte_count);
  double bandwidth = 0;
  for (int repetition = 0; repetition < 4; ++repetition) {
    const std::unique_ptr<StreamTimer> timer = backend.start_timer();
    cpu::parallel_for_chunks(byte_count, 1 << 20, [&](size_t begin, size_t end) {
      std::copy_n(source.get_data() + begin, end - begin, target.get_data() + begin);
    });
    timer->stop_timer();
    bandwidth = std::max(bandwidth, 2e3 * double(byte_count) / timer->get_milliseconds());
  }
  return bandwidth;
}

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(std::unique_ptr<RuleOps> rule_ops) : rule_ops_(std::move(rule_ops)) {}

  std::string_view get_name() const override { return "cpu"; }
  bool is_host() const override { return true; }

  size_t get_capacity() const override { return cpu::get_resource_limits().memory_bytes; }
  void fill_memory(void* memory, uint8_t byte, size_t bytes) override {
    std::fill_n(static_cast<uint8_t*>(memory), bytes, byte);
  }
  void upload_bytes(void* memory, const void* host, size_t bytes) override { download_bytes(memory, host, bytes); }
  void download_bytes(void* host, const void* memory, size_t bytes) override {
    std::copy_n(static_cast<const uint8_t*>(memory), bytes, static_cast<uint8_t*>(host));
  }
  void synchronize_stream() override {}
  double get_peak_bandwidth() override {
    static const double bandwidth = measure_copy_bandwidth(*this);
    return bandwidth;
  }

  PixelOps& get_pixel_ops() override { return *pixel_ops_; }
  WindowOps& get_window_ops() override { return window_ops_; }
  ObjectOps& get_object_ops() override { return *object_ops_; }
  RuleOps& get_rule_ops() override { return *rule_ops_; }

 private:
  void* acquire_block(size_t bytes) override { return pool_.acquire_block(bytes); }
  void release_block(void* memory, size_t bytes) override { pool_.release_block(memory, bytes); }

  /// TBB follows the CPU affinity, but not a cgroup's CPU quota.
  tbb::global_control thread_limit_{tbb::global_control::max_allowed_parallelism,
                                    cpu::get_resource_limits().core_count};
  cpu::MemoryPool pool_;
  std::unique_ptr<PixelOps> pixel_ops_ = cpu::make_pixel_ops(*this);
  cpu::WindowOpsImpl window_ops_;
  std::unique_ptr<ObjectOps> object_ops_ = cpu::make_object_ops();
  std::unique_ptr<RuleOps> rule_ops_;
};

}  // namespace

std::unique_ptr<Backend> cpu::make_backend(std::unique_ptr<RuleOps> rule_ops) {
  return std::make_unique<CpuBackend>(std::move(rule_ops));
}

}  // namespace limen
