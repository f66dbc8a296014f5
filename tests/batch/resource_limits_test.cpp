#include "gpu/cpu/resource_limits.hpp"

#include <sched.h>
#include <sys/resource.h>

#include "gpu/dispatch/cpu_backend.hpp"
#include "tests/batch/batch_test.hpp"
#include "tests/io/support/make_tiff.hpp"

namespace limen::test {
namespace {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool has_shadow_memory = true;
#else
constexpr bool has_shadow_memory = false;
#endif

class ResourceBudgets : public BatchTest {
 protected:
  void write_nested_file(const std::string& name, std::string_view text) const {
    create_directories(get_test_path(name).parent_path());
    write_test_file(name, text);
  }
};

TEST_F(ResourceBudgets, CgroupV2UsesTheLowestAncestorLimit) {
  write_nested_file("proc/self/cgroup", "0::/slurm/job 7/step\n");
  write_nested_file("proc/self/mountinfo", "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
  EXPECT_EQ(cpu::read_cgroup_limits(get_test_path("")).memory_bytes, SIZE_MAX);
  write_nested_file("sys/fs/cgroup/slurm/memory.max", "9000\n");
  write_nested_file("sys/fs/cgroup/slurm/cpu.max", "250000 100000\n");
  write_nested_file("sys/fs/cgroup/slurm/job 7/memory.max", "4000\n");
  write_nested_file("sys/fs/cgroup/slurm/job 7/step/memory.max", "max\n");
  write_nested_file("sys/fs/cgroup/slurm/job 7/step/cpu.max", "max 100000\n");
  write_nested_file("sys/fs/cgroup/slurm/other/memory.max", "10\n");
  const cpu::ResourceLimits limits = cpu::read_cgroup_limits(get_test_path(""));
  EXPECT_EQ(limits.memory_bytes, 4000);
  EXPECT_EQ(limits.core_count, 3);
}

TEST_F(ResourceBudgets, CgroupV1FollowsEachControllersMount) {
  write_nested_file("proc/self/cgroup", "5:cpuset:/other\n4:memory:/docker/a/job\n2:cpu,cpuacct:/job\n0::/\n");
  write_nested_file("proc/self/mountinfo",
                    "40 36 0:36 /docker/a /cg/memory rw - cgroup cgroup rw,memory\n"
                    "41 36 0:37 / /cg/cpu rw - cgroup cgroup rw,cpu,cpuacct\n");
  write_nested_file("cg/memory/memory.limit_in_bytes", "9223372036854771712\n");
  write_nested_file("cg/memory/job/memory.limit_in_bytes", "5000\n");
  write_nested_file("cg/memory/other/memory.limit_in_bytes", "10\n");
  for (const auto& [directory, quota] : {std::pair("cg/cpu", "-1\n"), {"cg/cpu/job", "200000\n"}}) {
    write_nested_file(std::format("{}/cpu.cfs_quota_us", directory), quota);
    write_nested_file(std::format("{}/cpu.cfs_period_us", directory), "100000\n");
  }
  EXPECT_EQ(cpu::read_cgroup_limits(get_test_path("")).memory_bytes, 5000);
  EXPECT_EQ(cpu::read_cgroup_limits(get_test_path("")).core_count, 2);
  write_nested_file("cg/memory/memory.stat", "cache 1\nhierarchical_memory_limit 3000\n");
  EXPECT_EQ(cpu::read_cgroup_limits(get_test_path("")).memory_bytes, 3000);
}

/// Sets `resource` and the CPU affinity, and exits with 0 if the budgets follow them. It needs a new process, since the
/// limits are read once.
[[noreturn]] void check_budgets_under_limits(int resource) {
  constexpr size_t limit_bytes = size_t{512} << 20;
  const rlimit limit{limit_bytes, limit_bytes};
  setrlimit(resource, &limit);
  cpu_set_t cores;
  CPU_ZERO(&cores);
  CPU_SET(sched_getcpu(), &cores);
  sched_setaffinity(0, sizeof cores, &cores);
  bool starts_device = false;
  batch::BackendSelector(BackendChoice::automatic, [&](BackendChoice) -> Backend& {
    starts_device = true;
    return get_cpu_backend();
  }).select_backend(33e6);
  _exit(starts_device && get_cpu_backend().get_capacity() == limit_bytes ? 0 : 1);
}

TEST(ResourceBudgetsDeathTest, FollowRlimitsAndAffinity) {
  if (has_shadow_memory) GTEST_SKIP() << "A sanitizer's shadow memory exceeds the limit.";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(check_budgets_under_limits(RLIMIT_AS), ::testing::ExitedWithCode(0), "");
  EXPECT_EXIT(check_budgets_under_limits(RLIMIT_DATA), ::testing::ExitedWithCode(0), "");
}

TEST_F(ResourceBudgets, BatchOfDenseObjectsFitsUnderAnRlimit) {
  if (has_shadow_memory) GTEST_SKIP() << "A sanitizer's shadow memory exceeds the limit.";
  // Each file has 1 MB of pixels, and 250,000 objects whose table takes over 100 MB.
  const auto get_dot_value = [](int x, int y, int) { return x % 2 == 0 && y % 2 == 0 ? 200 : 0; };
  const Path image_path = make_tiff(get_test_path("field.tif"), {{.pattern = get_dot_value, .size = {1000, 1000}}});
  for (int index = 0; index < 3; ++index) create_hard_link(image_path, get_test_path(std::format("in/{}.tif", index)));
  ASSERT_EQ(
      run_shell_script("ulimit -d 220000; limen run in --backend cpu --step auto --table t.csv && wc -l <t.csv >count"),
      0);
  EXPECT_EQ(read_file_bytes(get_test_path("count")), "750001\n");
}

}  // namespace
}  // namespace limen::test
