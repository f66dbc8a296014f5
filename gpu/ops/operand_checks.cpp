#include "gpu/ops/operand_checks.hpp"

#include <format>
#include <stdexcept>

namespace limen {
namespace {

std::string format_size(Size size) {
  return std::format("{} x {}{}", size.width, size.height, size.depth == 1 ? "" : std::format(" x {}", size.depth));
}

}  // namespace

void check_is_plane(Size size) {
  if (size.depth != 1) throw_operand_error(std::format("the operation needs a plane, not {}", format_size(size)));
}

void throw_operand_error(std::string_view problem) { throw std::invalid_argument(std::string(problem)); }

void check_operand_layouts(Size size, const Backend& backend, Size other_size, const Backend& other_backend) {
  if (size != other_size) {
    throw_operand_error(
        std::format("the operands differ in size: {} and {}", format_size(size), format_size(other_size)));
  }
  if (&backend != &other_backend) {
    throw_operand_error(std::format("the operands are on different back ends: {} and {}", backend.get_name(),
                                    other_backend.get_name()));
  }
}

}  // namespace limen
