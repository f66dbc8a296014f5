#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace limen::gui {

struct Notice {
  enum class Kind { success, warning, error };

  Kind kind;
  std::string text;
  /// Set for success notices and input errors. Other notices remain until dismissed.
  std::optional<std::chrono::steady_clock::time_point> expiry_time;
  bool is_input_error = false;
};

/// Messages for the user, oldest first.
class NoticeList {
 public:
  /// Appends a notice, removing any earlier one with the same `text`.
  void add_notice(Notice::Kind kind, std::string text);
  /// Reports why a typed value was rejected. The notice lasts until the next input, or for 10 s.
  void set_input_error(std::string text);
  void clear_input_error();
  void dismiss_notice(size_t index);
  void clear_notices() { notices_.clear(); }
  void remove_expired_notices(std::chrono::steady_clock::time_point now);
  std::span<const Notice> get_notices() const { return notices_; }

 private:
  std::vector<Notice> notices_;
};

}  // namespace limen::gui
