#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace limen::driver {

/// A child process, which is terminated when this object is destroyed or the parent exits.
class Process {
 public:
  /// `environment` holds NAME=value pairs to add. Both output streams go to `log`, if it is given.
  explicit Process(const std::vector<std::string>& command, const std::vector<std::string>& environment = {},
                   const std::filesystem::path& log = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Empty while it runs; 128 plus the signal number if a signal terminated it.
  std::optional<int> poll_exit_status();
  int wait_for_exit();

 private:
  pid_t pid_;
  std::optional<int> status_;
};

/// Presses mouse buttons or keys on the current display.
void run_xdotool(std::vector<std::string> arguments);

std::string read_file(const std::filesystem::path& path);

}  // namespace limen::driver
