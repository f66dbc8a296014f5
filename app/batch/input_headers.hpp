#pragma once

#include "app/batch/request.hpp"

namespace limen::batch {

/// The metadata of an input that is needed for validation before a run.
struct InputHeader {
  /// Empty if the file cannot be opened, which its job will report.
  std::string pixel_type_name;
  /// The distinct units of the planes to compute, spelled as in tables.
  std::vector<std::string> units;

  bool is_readable() const { return !pixel_type_name.empty(); }
};

/// One for each of the request's files.
std::vector<InputHeader> read_input_headers(const Request& request);

/// Throws Error if one recipe would apply an absolute level to several pixel types.
void check_pixel_types(const Request& request, std::span<const InputHeader> headers);

/// The unit for a table of all inputs; empty if none is readable. Throws Error if their units cannot be converted.
std::string select_table_unit(const Request& request, std::span<const InputHeader> headers);

}  // namespace limen::batch
