#include "app/program.hpp"

#include <exception>

#include "app/cli/command_line.hpp"
#include "app/cli/console.hpp"
#include "app/ui/application.hpp"

namespace limen {

int run_program(int argc, char** argv) try {
  const auto request = run_command_line(argc, argv);
  if (const int* status = std::get_if<int>(&request)) return *status;
  gui::NativeWindow window;
  gui::Application(window, std::get<WindowRequest>(request)).run_event_loop();
  return 0;
} catch (const std::exception& error) {
  cli::print_diagnostic(error.what());
  return 1;
}

}  // namespace limen
