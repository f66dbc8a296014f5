#pragma once

namespace limen {

/// Runs the subcommand in `argv`, or opens the window if there is none. Returns the exit status.
int run_program(int argc, char** argv);

}  // namespace limen
