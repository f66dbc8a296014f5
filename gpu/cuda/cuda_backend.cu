#include <cstring>

#include "gpu/cuda/driver.hpp"
#include "gpu/cuda/gl_interop.hpp"
#include "gpu/cuda/launch.cuh"
#include "gpu/cuda/primitives.hpp"

namespace limen::cuda {
namespace {

__global__ void probe_device_kernel() {}

cudaDeviceProp get_device_properties() {
  cudaDeviceProp properties{};
  check_status(cudaGetDeviceProperties(&properties, 0), "describe the card");
  return properties;
}

/// Page-locked host memory, which lowers the latency of small downloads such as counts and histograms.
class StagingBuffer {
 public:
  static constexpr size_t capacity = size_t{1} << 20;

  StagingBuffer() { check_status(cudaMallocHost(&memory_, capacity), "allocate a transfer buffer"); }
  StagingBuffer(const StagingBuffer&) = delete;
  StagingBuffer& operator=(const StagingBuffer&) = delete;
  ~StagingBuffer() { cudaFreeHost(memory_); }

  void* get_memory() const { return memory_; }

 private:
  void* memory_ = nullptr;
};

class Event {
 public:
  Event() { check_status(cudaEventCreate(&event_), "create an event"); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { cudaEventDestroy(event_); }

  void record_event() const { check_status(cudaEventRecord(event_, get_stream()), "record an event"); }
  cudaEvent_t get_handle() const { return event_; }

 private:
  cudaEvent_t event_ = nullptr;
};

class EventTimer final : public StreamTimer {
 public:
  EventTimer() { start_.record_event(); }

  void stop_timer() override { stop_.record_event(); }
  double get_milliseconds() const override {
    float milliseconds = 0;
    check_status(cudaEventSynchronize(stop_.get_handle()), "finish its work");
    check_status(cudaEventElapsedTime(&milliseconds, start_.get_handle(), stop_.get_handle()), "time its work");
    return milliseconds;
  }

 private:
  Event start_;
  Event stop_;
};

int get_device_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  check_status(cudaDeviceGetAttribute(&value, attribute, 0), "describe the card");
  return value;
}

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(std::unique_ptr<RuleOps> rule_ops) : rule_ops_(std::move(rule_ops)) {}

  std::string_view get_name() const override { return "cuda"; }
  bool is_host() const override { return false; }

  size_t get_capacity() const override { return get_device_limits().memory_bytes; }

  void fill_memory(void* memory, uint8_t byte, size_t bytes) override {
    if (bytes > 0) check_status(cudaMemsetAsync(memory, byte, bytes, get_stream()), "clear memory");
  }

  void upload_bytes(void* memory, const void* host, size_t bytes) override {
    // From pageable memory, the call returns only when `host` is no longer needed.
    if (bytes > 0)
      check_status(cudaMemcpyAsync(memory, host, bytes, cudaMemcpyHostToDevice, get_stream()), "copy to the card");
  }

  void download_bytes(void* host, const void* memory, size_t bytes) override {
    if (bytes == 0) return;
    downloaded_bytes_ += bytes;
    thread_local const StagingBuffer staging;
    void* destination = bytes <= StagingBuffer::capacity ? staging.get_memory() : host;
    check_status(cudaMemcpyAsync(destination, memory, bytes, cudaMemcpyDeviceToHost, get_stream()),
                 "copy from the card");
    synchronize_stream();
    if (destination != host) std::memcpy(host, destination, bytes);
  }

  void synchronize_stream() override { check_status(cudaStreamSynchronize(get_stream()), "finish its work"); }

  std::unique_ptr<StreamTimer> start_timer() override { return std::make_unique<EventTimer>(); }
  double get_peak_bandwidth() override {
    // The clock rate is in kHz and the bus width in bits. Each cycle has two transfers.
    static const double bandwidth = 2e3 * get_device_attribute(cudaDevAttrMemoryClockRate) *
                                    get_device_attribute(cudaDevAttrGlobalMemoryBusWidth) / 8;
    return bandwidth;
  }
  size_t get_downloaded_bytes() const override { return downloaded_bytes_; }

  PixelOps& get_pixel_ops() override { return *pixel_ops_; }
  WindowOps& get_window_ops() override { return window_ops_; }
  ObjectOps& get_object_ops() override { return *object_ops_; }
  RuleOps& get_rule_ops() override { return *rule_ops_; }

 private:
  void* acquire_block(size_t bytes) override {
    void* memory = nullptr;
    check_status(cudaMallocAsync(&memory, bytes, get_stream()), "allocate memory");
    return memory;
  }

  void release_block(void* memory, size_t /*bytes*/) override { cudaFreeAsync(memory, get_stream()); }

  std::atomic<size_t> downloaded_bytes_ = 0;
  std::unique_ptr<PixelOps> pixel_ops_ = make_pixel_ops(*this);
  WindowOpsImpl window_ops_;
  std::unique_ptr<ObjectOps> object_ops_ = make_object_ops();
  std::unique_ptr<RuleOps> rule_ops_;
};

class SystemDriver final : public Driver {
 public:
  explicit SystemDriver(std::unique_ptr<RuleOps> rule_ops) : backend_(std::move(rule_ops)) {}

  std::string start_device() override;
  Backend& get_backend() override { return backend_; }
  std::unique_ptr<InteropTexture> register_texture(unsigned texture) override { return register_gl_texture(texture); }

 private:
  CudaBackend backend_;
};

std::string SystemDriver::start_device() {
  int device_count = 0;
  const cudaError_t status = cudaGetDeviceCount(&device_count);
  if (status == cudaErrorInsufficientDriver) {
    int driver_version = 0;
    cudaDriverGetVersion(&driver_version);
    if (driver_version == 0) throw DeviceError("its driver is missing. Install NVIDIA's current driver.");
    throw UnsupportedDeviceError("its driver is for CUDA " + std::to_string(driver_version / 1000) +
                                 ", and Limen needs CUDA " + std::to_string(CUDART_VERSION / 1000) +
                                 ". Install NVIDIA's current driver.");
  }
  check_status(status, "start");

  const cudaDeviceProp properties = get_device_properties();
  cudaFuncAttributes kernel_attributes{};
  if (cudaFuncGetAttributes(&kernel_attributes, probe_device_kernel) != cudaSuccess) {
    const std::string name = properties.name;
    const std::string reason = cudaGetErrorString(cudaGetLastError());
    if (10 * properties.major + properties.minor < 75) {
      throw UnsupportedDeviceError("the " + name + " is too old: Limen needs compute capability 7.5 or higher.");
    }
    throw UnsupportedDeviceError("this build of Limen cannot run on the " + name + " (" + reason + ").");
  }

  // Retain freed memory in the pool, so that repeated evaluations during a slider drag need no driver allocation.
  cudaMemPool_t pool = nullptr;
  check_status(cudaDeviceGetDefaultMemPool(&pool, 0), "find its memory pool");
  uint64_t release_threshold_bytes = properties.totalGlobalMem / 2;
  check_status(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &release_threshold_bytes),
               "set up its memory pool");
  return properties.name;
}

}  // namespace

const DeviceLimits& get_device_limits() {
  static const DeviceLimits device_limits = [](const cudaDeviceProp& properties) {
    return DeviceLimits{properties.multiProcessorCount, int(properties.sharedMemPerBlockOptin),
                        properties.totalGlobalMem};
  }(get_device_properties());
  return device_limits;
}

std::unique_ptr<Driver> make_driver(std::unique_ptr<RuleOps> rule_ops) {
  return std::make_unique<SystemDriver>(std::move(rule_ops));
}

}  // namespace limen::cuda
