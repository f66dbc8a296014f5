#pragma once

#include "gpu/core/backend.hpp"

namespace limen {

/// Host memory, with threaded and vectorised primitives. Files are decoded into it.
Backend& get_cpu_backend();

}  // namespace limen
