#include "app/cli/progress_bar.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <iostream>
#include <utility>

namespace limen::cli {
namespace {

using namespace std::chrono_literals;

int get_terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string format_approximate_duration(double seconds) {
  if (seconds < 100) return std::format("{:.0f} s", std::ceil(seconds));
  return seconds < 6000 ? std::format("{:.0f} min", seconds / 60) : std::format("{:.1f} h", seconds / 3600);
}

}  // namespace

std::string format_progress_line(const batch::BatchProgress& progress, double seconds, int column_count) {
  const double fraction = std::clamp(progress.get_fraction(), 0.0, 1.0);
  std::string text = std::format("{:3}%", int(100 * fraction));
  if (progress.file_count > 1) text += std::format("  {} of {} files", progress.finished_count, progress.file_count);
  if (progress.failed_count > 0) text += std::format(", {} failed", progress.failed_count);
  // Exclude resumed files from the rate estimate.
  const double computed_fraction = fraction - double(progress.resumed_count) / double(progress.file_count);
  if (computed_fraction > 0)
    text += std::format("  {} left", format_approximate_duration(seconds * (1 - fraction) / computed_fraction));

  const int width = std::min(30, column_count - 50);
  if (width >= 10) text = std::format("[{:-<{}}] {}", std::string(size_t(width * fraction), '#'), width, text);
  // A line that wraps cannot be erased.
  return text.substr(0, std::max(column_count - 1, 0));
}

ProgressBar::ProgressBar() : is_terminal_(isatty(STDERR_FILENO) != 0), next_update_time_(start_ + 300ms) {}

void ProgressBar::show_progress(const batch::BatchProgress& progress) {
  if (!is_terminal_) return;
  if (const Clock::time_point current_time = Clock::now(); current_time >= next_update_time_) {
    next_update_time_ = current_time + 100ms;
    line_ = format_progress_line(progress, std::chrono::duration<double>(current_time - start_).count(),
                                 get_terminal_width());
    visible_ = false;
  }
  if (!line_.empty() && !std::exchange(visible_, true)) std::cerr << "\r" + line_ + "\x1B[K";
}

void ProgressBar::erase_line() {
  if (std::exchange(visible_, false)) std::cerr << "\r\x1B[K";
}

}  // namespace limen::cli
