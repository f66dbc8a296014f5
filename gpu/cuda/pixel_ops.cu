#include "gpu/algorithms/pixel_ops_impl.hpp"
#include "gpu/cuda/executor.cuh"
#include "gpu/cuda/primitives.hpp"

namespace limen::cuda {

std::unique_ptr<PixelOps> make_pixel_ops(Backend& backend) { return std::make_unique<PixelOpsImpl<Executor>>(backend); }

}  // namespace limen::cuda
