#include "gpu/cpu/resource_limits.hpp"

#include <sys/resource.h>
#include <tbb/info.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace limen::cpu {
namespace {

namespace fs = std::filesystem;

/// Keeps the threads' stacks, which count against RLIMIT_AS and RLIMIT_DATA, a small fraction of the limit.
constexpr size_t min_bytes_per_core = size_t{64} << 20;

struct CgroupMount {
  /// The cgroup that `mount_point` shows.
  fs::path cgroup;
  fs::path mount_point;
  /// The mount options of a v1 hierarchy, which name its controllers. Empty for v2.
  std::string options;

  /// `controllers` is the second field of a line of /proc/self/cgroup.
  bool has_controllers(const std::string& controllers) const {
    return ("," + options + ",").contains("," + controllers.substr(0, controllers.find(',')) + ",");
  }
};

std::vector<CgroupMount> read_cgroup_mounts(const fs::path& root) {
  std::vector<CgroupMount> mounts;
  std::ifstream mountinfo(root / "proc/self/mountinfo");
  for (std::string line; std::getline(mountinfo, line);) {
    std::istringstream fields(line);
    std::string ignored, cgroup, mount_point, type, options;
    fields >> ignored >> ignored >> ignored >> cgroup >> mount_point;
    while (fields >> ignored && ignored != "-") continue;
    fields >> type >> ignored >> options;
    if (type == "cgroup" || type == "cgroup2") mounts.push_back({cgroup, mount_point, type == "cgroup" ? options : ""});
  }
  return mounts;
}

/// Files that are absent, or hold "max" or -1, set no limit.
void apply_cgroup_directory(const fs::path& directory, ResourceLimits& limits) {
  for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    int64_t bytes = 0;
    std::ifstream(directory / name) >> bytes;
    if (bytes > 0) limits.memory_bytes = std::min(limits.memory_bytes, size_t(bytes));
  }
  // v1 also reports the limit of ancestors that a container cannot see.
  std::ifstream statistics(directory / "memory.stat");
  std::string key;
  for (size_t value = 0; statistics >> key >> value;) {
    if (key == "hierarchical_memory_limit" && value > 0) limits.memory_bytes = std::min(limits.memory_bytes, value);
  }

  int64_t quota = 0;
  int64_t period = 0;
  std::ifstream(directory / "cpu.max") >> quota >> period;
  std::ifstream(directory / "cpu.cfs_quota_us") >> quota;
  std::ifstream(directory / "cpu.cfs_period_us") >> period;
  if (quota > 0 && period > 0) limits.core_count = std::min(limits.core_count, size_t((quota - 1) / period + 1));
}

ResourceLimits read_resource_limits() {
  const ResourceLimits cgroup = read_cgroup_limits();
  const size_t physical_bytes = size_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  const size_t memory_bytes =
      std::min({physical_bytes, cgroup.memory_bytes, get_soft_rlimit(RLIMIT_AS), get_soft_rlimit(RLIMIT_DATA)});
  const auto affinity_core_count = size_t(tbb::info::default_concurrency());
  return {memory_bytes,
          std::min({affinity_core_count, cgroup.core_count, std::max<size_t>(memory_bytes / min_bytes_per_core, 1)})};
}

}  // namespace

ResourceLimits read_cgroup_limits(const fs::path& root) {
  ResourceLimits limits;
  // Where a container has its limits, whether or not it has /proc.
  apply_cgroup_directory(root / "sys/fs/cgroup", limits);

  const std::vector<CgroupMount> mounts = read_cgroup_mounts(root);
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string id, controllers, cgroup; std::getline(memberships, id, ':') &&
                                            std::getline(memberships, controllers, ':') &&
                                            std::getline(memberships, cgroup);) {
    for (const CgroupMount& mount : mounts) {
      if (!mount.has_controllers(controllers)) continue;
      fs::path directory = root / mount.mount_point.relative_path();
      apply_cgroup_directory(directory, limits);
      for (const fs::path& name : fs::path(cgroup).lexically_relative(mount.cgroup)) {
        if (name == "." || name == "..") break;
        apply_cgroup_directory(directory /= name, limits);
      }
    }
  }
  return limits;
}

size_t get_soft_rlimit(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : SIZE_MAX;
}

const ResourceLimits& get_resource_limits() {
  static const ResourceLimits limits = read_resource_limits();
  return limits;
}

}  // namespace limen::cpu
