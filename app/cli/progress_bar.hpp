#pragma once

#include <chrono>
#include <string>

#include "app/batch/results.hpp"

namespace limen::cli {

/// Formats the progress of a batch that has run for `seconds`, in at most `column_count` characters.
std::string format_progress_line(const batch::BatchProgress& progress, double seconds, int column_count);

/// Shows a batch's progress on standard error, if that is a terminal and the batch lasts long enough to need it.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase_line(); }

  void show_progress(const batch::BatchProgress& progress);
  /// Clears the line for other output, until the next show_progress().
  void erase_line();

 private:
  using Clock = std::chrono::steady_clock;

  bool is_terminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_update_time_;
  std::string line_;
  bool visible_ = false;
};

}  // namespace limen::cli
