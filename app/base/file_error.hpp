#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "gpu/core/error.hpp"

namespace limen {

/// A file that cannot be read or written. The message is "PATH: cause".
class FileError : public Error {
 public:
  FileError(const std::filesystem::path& path, std::string_view cause);
};

/// Calls `operation` and rethrows Error and std::bad_alloc as a FileError for `path`. FileError and DeviceError, which
/// is unrelated to the file, propagate unchanged.
auto call_with_path_context(const std::filesystem::path& path, auto&& operation) {
  try {
    return operation();
  } catch (const FileError&) {
    throw;
  } catch (const DeviceError&) {
    throw;
  } catch (const Error& error) {
    throw FileError(path, error.what());
  } catch (const std::bad_alloc&) {
    throw FileError(path, "there is not enough free memory");
  }
}

/// Returns `path` as single-line valid UTF-8. Invalid bytes and control characters are escaped as \xNN.
std::string escape_non_printable(const std::filesystem::path& path);

}  // namespace limen
