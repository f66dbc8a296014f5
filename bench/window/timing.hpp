#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <print>
#include <string_view>
#include <vector>

namespace limen::gui {

using Clock = std::chrono::steady_clock;

inline double get_elapsed_milliseconds(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

inline void print_row(std::string_view name, std::vector<double> times) {
  if (times.empty()) return;
  std::ranges::sort(times);
  const auto get_quantile = [&](double quantile) {
    return times[size_t(std::ceil(quantile * double(times.size()))) - 1];
  };
  std::println("  {:<44} median {:7.2f} ms   95th percentile {:7.2f} ms", name, get_quantile(0.5), get_quantile(0.95));
}

}  // namespace limen::gui
