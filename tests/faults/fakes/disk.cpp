// A pwrite() wrapper that, while a disk fault is active, writes the first 50 bytes of a file and then fails.

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "tests/faults/fakes/faults.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names for --wrap.
extern "C" ssize_t __real_pwrite(int descriptor, const void* bytes, size_t size, off_t offset);

extern "C" ssize_t __wrap_pwrite(int descriptor, const void* bytes, size_t size, off_t offset) {
  using namespace limen::faults;
  constexpr off_t capacity = 50;
  const bool is_failing = is_fault_active(Fault::disk_full) || is_fault_active(Fault::killed_while_writing);
  if (!is_failing) return __real_pwrite(descriptor, bytes, size, offset);
  if (offset < capacity) return __real_pwrite(descriptor, bytes, std::min<size_t>(size, capacity - offset), offset);
  if (is_fault_active(Fault::killed_while_writing)) raise(SIGKILL);
  errno = ENOSPC;
  return -1;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
