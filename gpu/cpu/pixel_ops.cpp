#include "gpu/algorithms/pixel_ops_impl.hpp"
#include "gpu/cpu/executor.hpp"
#include "gpu/cpu/primitives.hpp"

namespace limen::cpu {

std::unique_ptr<PixelOps> make_pixel_ops(Backend& backend) { return std::make_unique<PixelOpsImpl<Executor>>(backend); }

}  // namespace limen::cpu
