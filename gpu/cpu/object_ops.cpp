#include "gpu/algorithms/object_ops_impl.hpp"
#include "gpu/cpu/distances.hpp"
#include "gpu/cpu/executor.hpp"
#include "gpu/cpu/primitives.hpp"

namespace limen::cpu {

std::unique_ptr<ObjectOps> make_object_ops() {
  return std::make_unique<ObjectOpsImpl<Executor, compute_column_distances>>();
}

}  // namespace limen::cpu
