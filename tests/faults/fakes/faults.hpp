#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace limen::faults {

/// A fault is active while its marker file exists in the directory $LIMEN_FAULTS, so it can be injected into another
/// process.
enum class Fault {
  unsupported_device,
  gl_on_another_gpu,
  interop_failure,
  device_out_of_memory,
  /// Every call fails, as after an illegal address.
  device_lost,
  /// Calls fail intermittently.
  device_flaky,
  disk_full,
  killed_while_writing,
  locks_unsupported,
};

inline std::filesystem::path get_fault_path(Fault fault) {
  const char* directory = std::getenv("LIMEN_FAULTS");
  return std::filesystem::path(directory ? directory : "") / ("fault-" + std::to_string(int(fault)));
}

inline bool is_fault_active(Fault fault) { return std::filesystem::exists(get_fault_path(fault)); }
inline void enable_fault(Fault fault) { std::ofstream(get_fault_path(fault)).put('\n'); }
inline void disable_fault(Fault fault) { std::filesystem::remove(get_fault_path(fault)); }

}  // namespace limen::faults
