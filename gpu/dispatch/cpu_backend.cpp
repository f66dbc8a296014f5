#include "gpu/dispatch/cpu_backend.hpp"

#include "gpu/cpu/executor.hpp"
#include "gpu/cpu/primitives.hpp"
#include "gpu/cpu/window_rule_kernel.hpp"
#include "gpu/dispatch/rule_ops_impl.hpp"

namespace limen {

Backend& get_cpu_backend() {
  // Never destroyed, so that an image may be freed at any time.
  static auto* const backend =
      cpu::make_backend(std::make_unique<RuleOpsImpl<cpu::Executor, cpu::WindowRuleKernel>>()).release();
  return *backend;
}

}  // namespace limen
