#include "tests/window/driver/process.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>

#include "tests/window/driver/wait.hpp"

namespace limen::driver {

Process::Process(const std::vector<std::string>& command, const std::vector<std::string>& environment,
                 const std::filesystem::path& log) {
  std::vector<std::string> argument_strings{"/usr/bin/env"};
  argument_strings.insert(argument_strings.end(), environment.begin(), environment.end());
  argument_strings.insert(argument_strings.end(), command.begin(), command.end());
  std::vector<char*> arguments(argument_strings.size() + 1);
  for (size_t i = 0; i < argument_strings.size(); ++i) arguments[i] = argument_strings[i].data();

  pid_ = fork();
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (pid_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  // Makes file permissions apply to root too.
  prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
  if (!log.empty()) {
    const int file = open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    dup2(file, STDOUT_FILENO);
    dup2(file, STDERR_FILENO);
  }
  execv(arguments[0], arguments.data());
  _exit(127);
}

Process::~Process() {
  if (status_) return;
  kill(pid_, SIGTERM);
  waitpid(pid_, nullptr, 0);
}

std::optional<int> Process::poll_exit_status() {
  if (int raw_status = 0; !status_ && waitpid(pid_, &raw_status, WNOHANG) == pid_) {
    status_ = WIFEXITED(raw_status) ? WEXITSTATUS(raw_status) : 128 + WTERMSIG(raw_status);
  }
  return status_;
}

int Process::wait_for_exit() {
  wait_until("a process to end", [&] { return poll_exit_status().has_value(); });
  return *status_;
}

void run_xdotool(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "xdotool");
  if (Process(arguments).wait_for_exit() != 0) throw std::runtime_error("xdotool " + arguments[1] + " failed");
}

std::string read_file(const std::filesystem::path& path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

}  // namespace limen::driver
