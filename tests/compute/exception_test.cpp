#include <gtest/gtest.h>

#include "gpu/core/error.hpp"
#include "gpu/cpu/parallel.hpp"

namespace limen::test {
namespace {

// TBB catches and rethrows with the system's libstdc++. If that library had separate exception state,
// std::uncaught_exceptions() would drift.
TEST(ParallelLoop, PropagatesExceptionAndResetsUncaughtCount) {
  const auto caller = std::this_thread::get_id();
  const auto throw_on_worker = [&](size_t index) {
    if (std::this_thread::get_id() != caller || index == 99) throw StepError("expected");
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  };
  EXPECT_THROW(cpu::run_chunks(100, throw_on_worker), StepError);
  EXPECT_EQ(std::uncaught_exceptions(), 0);
}

}  // namespace
}  // namespace limen::test
