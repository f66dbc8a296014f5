#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#ifdef __CUDACC__
#define LIMEN_HOST_DEVICE __host__ __device__
#define LIMEN_LANES
#else
#define LIMEN_HOST_DEVICE
/// Put before a short loop that should vectorise. Without it, GCC unrolls the loop first and leaves it scalar.
#define LIMEN_LANES _Pragma("GCC unroll 1")
#endif

namespace limen {

using std::int64_t, std::size_t, std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;

/// A type that a kernel may take by value. An owning type would free its memory when the launch's copy is destroyed,
/// and a host vtable pointer is invalid on the device.
template <class T>
concept KernelArgument = std::is_trivially_copyable_v<T> && !std::is_polymorphic_v<T>;

template <class T>
constexpr T divide_rounding_up(T value, std::type_identity_t<T> divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
constexpr T round_up_to_multiple(T value, std::type_identity_t<T> multiple) {
  return divide_rounding_up(value, multiple) * multiple;
}

}  // namespace limen
