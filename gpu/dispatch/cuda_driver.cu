#include "gpu/cuda/executor.cuh"
#include "gpu/cuda/primitives.hpp"
#include "gpu/cuda/window_rule_kernel.cuh"
#include "gpu/dispatch/rule_ops_impl.hpp"

namespace limen::cuda {

Driver& get_system_driver() {
  // Never destroyed, so that an image may be freed at any time.
  static auto* const driver = make_driver(std::make_unique<RuleOpsImpl<Executor, WindowRuleKernel>>()).release();
  return *driver;
}

}  // namespace limen::cuda
