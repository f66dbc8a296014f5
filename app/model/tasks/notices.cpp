#include "app/model/tasks/notices.hpp"

namespace limen::gui {

void NoticeList::add_notice(Notice::Kind kind, std::string text) {
  std::erase_if(notices_, [&](const Notice& notice) { return notice.text == text; });
  constexpr size_t max_notice_count = 1000;
  if (notices_.size() >= max_notice_count) dismiss_notice(0);
  Notice& notice = notices_.emplace_back(Notice{kind, std::move(text), {}});
  if (kind == Notice::Kind::success) notice.expiry_time = std::chrono::steady_clock::now() + std::chrono::seconds(5);
}

void NoticeList::set_input_error(std::string text) {
  clear_input_error();
  notices_.push_back(
      {Notice::Kind::error, std::move(text), std::chrono::steady_clock::now() + std::chrono::seconds(10), true});
}

void NoticeList::clear_input_error() {
  std::erase_if(notices_, [](const Notice& notice) { return notice.is_input_error; });
}

void NoticeList::dismiss_notice(size_t index) { notices_.erase(notices_.begin() + std::ptrdiff_t(index)); }

void NoticeList::remove_expired_notices(std::chrono::steady_clock::time_point now) {
  std::erase_if(notices_, [&](const Notice& notice) { return notice.expiry_time && *notice.expiry_time <= now; });
}

}  // namespace limen::gui
