#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "gpu/core/error.hpp"

namespace limen::fuzz {

/// Defined by each fuzz target. It may reject `bytes` by throwing Error; any other failure is a bug.
void process_input(std::string_view bytes);

inline void require_invariant(bool condition) {
  if (!condition) std::abort();
}

/// Aborts if `check` returns false or throws any exception, including Error.
void require_success(auto&& check) noexcept {  // NOLINT(bugprone-exception-escape)
  require_invariant(check());
}

}  // namespace limen::fuzz

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers): libFuzzer's entry point.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    limen::fuzz::process_input({reinterpret_cast<const char*>(data), size});
  } catch (const limen::Error& error) {
    limen::fuzz::require_invariant(*error.what() != '\0');
  }
  return 0;
}
