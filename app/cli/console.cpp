#include "app/cli/console.hpp"

#include <format>
#include <iostream>

#include "gpu/core/error.hpp"

namespace limen::cli {

void print_line(std::string_view line) {
  if (!(std::cout << line << '\n' << std::flush)) throw Error("standard output cannot be written");
}

void print_diagnostic(std::string_view message) { std::cerr << std::format("limen: {}\n", message); }

}  // namespace limen::cli
