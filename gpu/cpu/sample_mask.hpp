#pragma once

#include "gpu/kernels/resample/sampling.hpp"

namespace limen::cpu {

/// Gives the result of `functor` for each sample, but reads each word of the mask once.
void sample_mask_coarsely(const SampleMaskCoarsely& functor);

}  // namespace limen::cpu
