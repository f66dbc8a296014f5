#pragma once

#include <filesystem>

namespace limen::gui {

/// A new private directory, which the destructor removes recursively.
class TemporaryDirectory {
 public:
  /// Throws FileError.
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  const std::filesystem::path& get_path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace limen::gui
