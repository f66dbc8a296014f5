#include "gpu/core/formatting.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "gpu/core/precompiled.hpp"

#ifdef LIMEN_VFORMAT_INSTANTIATION
LIMEN_VFORMAT_INSTANTIATION;
#endif

namespace limen {
namespace {

template <class Real>
std::string format_shortest_decimal(Real value) {
  const bool is_fixed = value == 0 || (std::abs(value) >= Real(1e-4) && std::abs(value) < Real(1e16));
  const auto notation = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), value, notation).ptr};
}

}  // namespace

std::string format_number(double value) { return format_shortest_decimal(value); }
std::string format_number(float value) { return format_shortest_decimal(value); }

std::string format_parameter(double value) {
  return double(float(value)) == value ? format_number(float(value)) : format_number(value);
}

}  // namespace limen
