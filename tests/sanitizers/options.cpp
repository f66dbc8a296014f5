// Linked into every sanitized program, so that it needs no environment variables.

#include <cstring>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the sanitizers' own names.
extern "C" {

const char* __asan_default_options() { return "handle_abort=1"; }
const char* __ubsan_default_options() { return "print_stacktrace=1"; }
const char* __tsan_default_options() { return "halt_on_error=1"; }

/// ThreadSanitizer cannot observe the internal locks of these libraries.
const char* __tsan_default_suppressions() { return "race:_dri.so\nmutex:_dri.so\ndeadlock:_dri.so\n"; }

/// These libraries never free their initialisation allocations.
const char* __lsan_default_suppressions() { return "leak:_dri.so\nleak:libGLX\nleak:libfontconfig\n"; }

#ifdef __SANITIZE_THREAD__
void* __interceptor_dlopen(const char* name, int flags);

/// Makes TBB fall back to malloc. ThreadSanitizer cannot observe tbbmalloc's cross-thread reuse of memory, and reports
/// it as a race.
void* dlopen(const char* name, int flags) {
  return name && std::strstr(name, "tbbmalloc") ? nullptr : __interceptor_dlopen(name, flags);
}
#endif

/// Disables unloading: suppressions match by library name, which is unavailable once a driver is unloaded.
int dlclose(void* /*library*/) { return 0; }
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
