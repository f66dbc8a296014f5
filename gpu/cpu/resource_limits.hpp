#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>

namespace limen::cpu {

/// What a process may use. The defaults mean no limit.
struct ResourceLimits {
  size_t memory_bytes = std::numeric_limits<size_t>::max();
  size_t core_count = std::numeric_limits<size_t>::max();
};

/// The tightest limits among this process's cgroups, v1 and v2, and their ancestors. A CPU quota is rounded up to whole
/// cores. `root` is the directory that holds proc/ and sys/.
ResourceLimits read_cgroup_limits(const std::filesystem::path& root = "/");

/// The soft limit on `resource`, such as RLIMIT_AS; SIZE_MAX if there is none.
size_t get_soft_rlimit(int resource);

/// The machine's memory and cores, reduced by cgroups, rlimits and the CPU affinity. They are read on the first call.
const ResourceLimits& get_resource_limits();

}  // namespace limen::cpu
