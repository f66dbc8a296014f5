#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

// ZIP archives in memory.
namespace limen {

/// Calls `visit(name, content)` for each entry whose name `is_selected` accepts. Throws Error if the archive is damaged
/// or encrypted, or if those entries have more than `max_total_bytes`.
void visit_zip_entries(std::string archive, size_t max_total_bytes,
                       const std::function<bool(std::string_view name)>& is_selected,
                       const std::function<void(const std::string& name, std::string_view content)>& visit);

/// The entries have a fixed date, so equal content gives equal archives. Throws Error.
class ZipWriter {
 public:
  ZipWriter();
  ~ZipWriter();

  /// `name` is UTF-8.
  void add_entry(const std::string& name, std::string_view content);
  /// Returns the archive, whose last bytes are `comment`.
  std::string finish_archive(const std::string& comment) &&;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace limen
