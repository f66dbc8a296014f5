// A flock() wrapper that fails with ENOLCK on request, as NFS does without its lock manager.

#include <cerrno>

#include "tests/faults/fakes/faults.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names for --wrap.
extern "C" int __real_flock(int descriptor, int operation);

extern "C" int __wrap_flock(int descriptor, int operation) {
  if (!limen::faults::is_fault_active(limen::faults::Fault::locks_unsupported))
    return __real_flock(descriptor, operation);
  errno = ENOLCK;
  return -1;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
