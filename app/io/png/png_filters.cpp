#include "app/io/png/png_filters.hpp"

#include <cstring>

#include "app/io/pixels/samples.hpp"
#include "app/io/stream/input_file.hpp"

namespace limen {
namespace {

// Each pixel depends on the one before it, so only the bytes within a pixel can share a vector.
using PixelBytes = uint8_t __attribute__((vector_size(8)));
using PixelLanes = int16_t __attribute__((vector_size(16)));

/// A single byte is faster in a scalar register.
template <int Bytes>
auto load_pixel_bytes(const uint8_t* pixel) {
  if constexpr (Bytes == 1) {
    return int{*pixel};
  } else {
    PixelBytes bytes;
    std::memcpy(&bytes, pixel, sizeof(bytes));
    return __builtin_convertvector(bytes, PixelLanes);
  }
}

template <int Bytes>
void store_pixel_bytes(auto value, uint8_t* pixel) {
  if constexpr (Bytes == 1) {
    *pixel = value;
  } else {
    const auto bytes = __builtin_convertvector(value, PixelBytes);
    std::memcpy(pixel, &bytes, Bytes);
  }
}

template <int Bytes>
void add_predictions(std::span<uint8_t> row, const uint8_t* previous_row, auto predict) {
  decltype(load_pixel_bytes<Bytes>(previous_row)) left{};
  auto upper_left = left;
  for (size_t i = 0; i < row.size(); i += Bytes) {
    const auto up = load_pixel_bytes<Bytes>(previous_row + i);
    left = (load_pixel_bytes<Bytes>(&row[i]) + predict(left, up, upper_left)) & 0xFF;
    upper_left = up;
    store_pixel_bytes<Bytes>(left, &row[i]);
  }
}

void add_predictions(std::span<uint8_t> row, const uint8_t* previous_row, int bytes_per_pixel, auto predict) {
  dispatch_constant<1, 2, 3, 4, 6, 8>(bytes_per_pixel,
                                      [&](auto bytes) { add_predictions<bytes>(row, previous_row, predict); });
}

constexpr auto predict_average = [](auto left, auto up, auto /*corner*/) { return (left + up) >> 1; };

/// The Paeth predictor, with its three distances reduced to two comparisons. Branchless, to avoid mispredictions.
constexpr auto predict_paeth = [](auto left, auto up, auto upper_left) {
  const auto pivot = upper_left * 3 - up - left;
  const auto low = left < up ? left : up;
  const auto high = left < up ? up : left;
  const auto select_if_negative = [](auto test, auto value, auto fallback) {
    return fallback ^ ((value ^ fallback) & (test >> 15));
  };
  return select_if_negative(low - pivot, select_if_negative(pivot - high, upper_left, low), high);
};

}  // namespace

void unfilter_row(PngFilter filter, std::span<uint8_t> row, const uint8_t* previous_row, int bytes_per_pixel) {
  switch (filter) {
    case PngFilter::none: return;
    case PngFilter::sub: return accumulate_row(row.data(), row.size(), bytes_per_pixel);
    case PngFilter::up:
      for (size_t i = 0; i < row.size(); ++i) row[i] += previous_row[i];
      return;
    case PngFilter::average: return add_predictions(row, previous_row, bytes_per_pixel, predict_average);
    case PngFilter::paeth: return add_predictions(row, previous_row, bytes_per_pixel, predict_paeth);
  }
  throw_corrupt_file("a row has an unknown filter");
}

}  // namespace limen
