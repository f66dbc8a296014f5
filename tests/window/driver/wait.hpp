#pragma once

#include <chrono>
#include <stdexcept>
#include <string>
#include <thread>

namespace limen::driver {

/// Polls until `condition` returns true. The timeout only ends a failed run; it throws with `description`.
/// It is long because queries run at low priority, and under a sanitizer a parallel test can starve them.
void wait_until(const std::string& description, auto&& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(240);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("Timed out waiting for " + description);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

}  // namespace limen::driver
