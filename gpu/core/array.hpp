#pragma once

#include <memory>
#include <span>
#include <vector>

#include "gpu/core/backend.hpp"

namespace limen {

/// An array in a back end's memory. Copies share the buffer, so treat it as immutable once it is filled.
template <class T>
class Array {
 public:
  Array() = default;
  /// The elements start uninitialised.
  Array(Backend& backend, size_t size)
      : backend_(&backend), size_(size), memory_(backend.allocate_memory(get_byte_count())) {}
  Array(Backend& backend, std::span<const T> host) : Array(backend, host.size()) {
    backend.upload_bytes(get_data(), host.data(), get_byte_count());
  }

  static Array make_zeros(Backend& backend, size_t size) {
    Array array(backend, size);
    backend.fill_memory(array.get_data(), 0, array.get_byte_count());
    return array;
  }

  explicit operator bool() const { return backend_ != nullptr; }
  Backend& get_backend() const { return *backend_; }
  size_t get_size() const { return size_; }
  size_t get_byte_count() const { return size_ * sizeof(T); }
  T* get_data() { return static_cast<T*>(memory_.get()); }
  const T* get_data() const { return static_cast<const T*>(memory_.get()); }

  /// Copies the elements to `target`. Shares the buffer without copying if it is already on `target`.
  Array transfer_to_backend(Backend& target) const {
    if (!backend_ || backend_ == &target) return *this;
    Array result(target, size_);
    if (backend_->is_host()) {
      target.upload_bytes(result.get_data(), get_data(), get_byte_count());
    } else {
      backend_->download_bytes(result.get_data(), get_data(), get_byte_count());
    }
    return result;
  }

  std::vector<T> copy_to_vector() const {
    std::vector<T> host(size_);
    backend_->download_bytes(host.data(), get_data(), get_byte_count());
    return host;
  }

  T fetch_element(size_t index) const {
    T element{};
    backend_->download_bytes(&element, get_data() + index, sizeof(T));
    return element;
  }

 private:
  Backend* backend_ = nullptr;
  size_t size_ = 0;
  std::shared_ptr<void> memory_;
};

}  // namespace limen
