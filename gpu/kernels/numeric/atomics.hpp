#pragma once

#include <atomic>

#include "gpu/core/scalar.hpp"

#ifdef __CUDACC__
#include <cuda/atomic>
#endif

// Relaxed atomics on plain integers, for functors that run on either back end.
namespace limen {

#ifdef __CUDA_ARCH__
template <class T>
using AtomicRef = ::cuda::atomic_ref<T, ::cuda::thread_scope_device>;
inline constexpr auto relaxed_order = ::cuda::memory_order_relaxed;
#else
template <class T>
using AtomicRef = std::atomic_ref<T>;
inline constexpr auto relaxed_order = std::memory_order_relaxed;
#endif

template <class T>
LIMEN_HOST_DEVICE T load_atomic(const T& target) {
  return AtomicRef<T>(const_cast<T&>(target)).load(relaxed_order);  // atomic_ref<const T> needs C++26.
}

/// On the device it may return a stale value from the multiprocessor's L1 cache.
LIMEN_HOST_DEVICE inline uint32_t load_cached_value(const uint32_t& target) {
#ifdef __CUDA_ARCH__
  return __ldca(&target);
#else
  return load_atomic(target);
#endif
}

/// The host may poll `target` in mapped memory, so on the device the store has system scope.
template <class T>
LIMEN_HOST_DEVICE void store_atomic(T& target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  ::cuda::atomic_ref<T, ::cuda::thread_scope_system>(target).store(value, relaxed_order);
#else
  AtomicRef<T>(target).store(value, relaxed_order);
#endif
}

/// std::atomic_ref has fetch_min() and fetch_max() only from C++26.
template <class T>
LIMEN_HOST_DEVICE T update_atomic_min(T& target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  return AtomicRef<T>(target).fetch_min(value, relaxed_order);
#else
  T current = load_atomic(target);
  while (value < current && !AtomicRef<T>(target).compare_exchange_weak(current, value, relaxed_order)) {
  }
  return current;
#endif
}

template <class T>
LIMEN_HOST_DEVICE T update_atomic_max(T& target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  return AtomicRef<T>(target).fetch_max(value, relaxed_order);
#else
  T current = load_atomic(target);
  while (value > current && !AtomicRef<T>(target).compare_exchange_weak(current, value, relaxed_order)) {
  }
  return current;
#endif
}

template <class T>
LIMEN_HOST_DEVICE T add_to_atomic(T& target, std::type_identity_t<T> value) {
  return AtomicRef<T>(target).fetch_add(value, relaxed_order);
}

template <class T>
LIMEN_HOST_DEVICE T set_atomic_bits(T& target, std::type_identity_t<T> value) {
  return AtomicRef<T>(target).fetch_or(value, relaxed_order);
}

LIMEN_HOST_DEVICE inline bool compare_exchange_atomic(uint32_t& target, uint32_t expected, uint32_t value) {
  return AtomicRef<uint32_t>(target).compare_exchange_strong(expected, value, relaxed_order);
}

/// Merge policies. An accumulator lists its fields once, in `merge_accumulator(other, merge_policy)`, which takes
/// SerialMerge or AtomicMerge.
struct SerialMerge {
  static constexpr void merge_sum(auto& target, auto value) { target += value; }
  static constexpr void merge_min(auto& target, auto value) { target = min_value(target, value); }
  static constexpr void merge_max(auto& target, auto value) { target = max_value(target, value); }
};

struct AtomicMerge {
  static LIMEN_HOST_DEVICE void merge_sum(auto& target, auto value) {
    if (value != 0) add_to_atomic(target, value);
  }
  static LIMEN_HOST_DEVICE void merge_min(auto& target, auto value) { update_atomic_min(target, value); }
  static LIMEN_HOST_DEVICE void merge_max(auto& target, auto value) { update_atomic_max(target, value); }
};

}  // namespace limen
