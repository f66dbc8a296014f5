#pragma once

#include <string>

#include "app/batch/request.hpp"

namespace limen::batch {

/// The `limen run` line, for a POSIX shell, that evaluates the request's files as `evaluation` says and writes its
/// outputs.
std::string format_command_line(const Request& request);

}  // namespace limen::batch
