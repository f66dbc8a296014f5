#pragma once

#include <string_view>

namespace limen::cli {

/// Writes `line` to standard output and flushes, so that a pipe receives each result immediately. Throws Error.
void print_line(std::string_view line);
/// Writes "limen: message" to standard error.
void print_diagnostic(std::string_view message);

}  // namespace limen::cli
