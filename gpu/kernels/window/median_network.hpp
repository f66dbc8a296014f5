#pragma once

#include <array>
#include <utility>

#include "gpu/core/scalar.hpp"

// Branchless medians of small windows, for any value type that has min_value() and max_value(). The sorting networks
// are written as complete merges; the compiler eliminates comparisons that cannot affect the median, and shares those
// common to adjacent outputs.
namespace limen::network {

template <size_t Count, class Generator>
[[gnu::always_inline]] LIMEN_HOST_DEVICE inline auto generate_array(const Generator& make_element) {
  return [&]<size_t... Index>(std::index_sequence<Index...>) {
    using Element = std::remove_cvref_t<decltype(make_element(std::integral_constant<size_t, 0>{}))>;
    return std::array<Element, Count>{make_element(std::integral_constant<size_t, Index>{})...};
  }(std::make_index_sequence<Count>{});
}

template <size_t First, size_t Stride, size_t Count, class V, size_t N>
LIMEN_HOST_DEVICE std::array<V, Count> slice_array(const std::array<V, N>& source) {
  if constexpr (Count == 0) {
    return {};
  } else {
    return generate_array<Count>([&](auto i) { return source[First + i * Stride]; });
  }
}

/// Batcher's odd-even merge of two sorted lists.
template <class V, size_t N, size_t M>
LIMEN_HOST_DEVICE std::array<V, N + M> merge_sorted_arrays(const std::array<V, N>& a, const std::array<V, M>& b) {
  if constexpr (N == 0) {
    return b;
  } else if constexpr (M == 0) {
    return a;
  } else if constexpr (N + M == 2) {
    return {min_value(a[0], b[0]), max_value(a[0], b[0])};
  } else {
    constexpr size_t even_count = (N + 1) / 2 + (M + 1) / 2;
    constexpr size_t odd_count = N + M - even_count;
    const std::array<V, even_count> even =
        network::merge_sorted_arrays(slice_array<0, 2, (N + 1) / 2>(a), slice_array<0, 2, (M + 1) / 2>(b));
    const std::array<V, odd_count> odd =
        network::merge_sorted_arrays(slice_array<1, 2, N / 2>(a), slice_array<1, 2, M / 2>(b));
    return generate_array<N + M>([&]<size_t I>(std::integral_constant<size_t, I>) {
      constexpr size_t pair = (I + 1) / 2;
      if constexpr (I == 0 || pair > odd_count) {
        return even[pair];
      } else if constexpr (pair >= even_count) {
        return odd[pair - 1];
      } else {
        return I % 2 == 1 ? min_value(odd[pair - 1], even[pair]) : max_value(odd[pair - 1], even[pair]);
      }
    });
  }
}

template <class V, size_t N>
LIMEN_HOST_DEVICE std::array<V, N> sort_array(const std::array<V, N>& values) {
  if constexpr (N == 1) {
    return values;
  } else {
    return network::merge_sorted_arrays(sort_array(slice_array<0, 1, N / 2>(values)),
                                        sort_array(slice_array<N / 2, 1, N - N / 2>(values)));
  }
}

/// Merges `Pairs` pairs of sorted rows from `First`.
template <size_t First, size_t Pairs, class Rows>
LIMEN_HOST_DEVICE auto merge_rows(const Rows& rows) {
  if constexpr (Pairs == 1) {
    return network::merge_sorted_arrays(rows[First], rows[First + 1]);
  } else {
    return network::merge_sorted_arrays(merge_rows<First, Pairs - 1>(rows),
                                        merge_rows<First + 2 * (Pairs - 1), 1>(rows));
  }
}

/// The median of the union of two sorted lists: the minimum, over all splits that take half of the values, of the
/// largest value taken.
template <size_t Taken = 0, class V, size_t N, size_t M>
LIMEN_HOST_DEVICE V select_median(const std::array<V, N>& long_list, const std::array<V, M>& short_list) {
  constexpr size_t middle = (N + M) / 2;
  if constexpr (Taken == M) {
    return long_list[middle];
  } else {
    return min_value(max_value(short_list[Taken], long_list[middle - Taken - 1]),
                     select_median<Taken + 1>(long_list, short_list));
  }
}

/// The medians of `Outputs` vertically adjacent windows. `row(i)` returns the values of input row i. Each pair of
/// outputs shares all rows but one.
template <size_t Radius, size_t Outputs, class Row>
LIMEN_HOST_DEVICE auto compute_medians(const Row& row) {
  const auto rows = generate_array<Outputs + 2 * Radius>([&](auto i) { return sort_array(row(int(i))); });
  const auto shared = generate_array<Outputs / 2>(
      [&]<size_t I>(std::integral_constant<size_t, I>) { return merge_rows<2 * I + 1, Radius>(rows); });
  return generate_array<Outputs>(
      [&](auto i) { return select_median(shared[i / 2], rows[i % 2 == 0 ? i : i + 2 * Radius]); });
}

/// Calls `callback` with `radius` as a compile-time constant. Returns false if there is no network for `radius`.
inline bool dispatch_radius(int radius, auto&& callback) {
  if (radius == 1) callback(std::integral_constant<int, 1>{});
  if (radius == 2) callback(std::integral_constant<int, 2>{});
  if (radius == 3) callback(std::integral_constant<int, 3>{});
  if (radius == 4) callback(std::integral_constant<int, 4>{});
  return radius <= 4;
}

}  // namespace limen::network
