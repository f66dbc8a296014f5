#include "app/io/stream/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <format>
#include <system_error>

namespace limen {
namespace {

[[noreturn]] void throw_read_error() {
  throw Error(std::format("cannot be read: {}", std::generic_category().message(errno)));
}

}  // namespace

void throw_truncated_file() { throw Error("the file is cut off"); }

void throw_corrupt_file(std::string_view detail) { throw Error(std::format("the file is damaged: {}", detail)); }

void throw_unsupported_feature(std::string_view feature) { throw Error(std::format("{} is not supported", feature)); }

// O_NONBLOCK, because opening a named pipe would wait for a writer.
InputFile::InputFile(const std::filesystem::path& path)
    : path_(path), descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_ < 0) throw_read_error();
  struct stat status{};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
    close(descriptor_);
    throw Error(S_ISDIR(status.st_mode) ? "is a folder, not a file" : "is not a regular file");
  }
  version_ = {uint64_t(status.st_size),
              int64_t(uint64_t(status.st_mtim.tv_sec) * 1'000'000'000 + status.st_mtim.tv_nsec)};
}

InputFile::~InputFile() { close(descriptor_); }

void InputFile::require_version(Version expected) const {
  if (version_ != expected) throw Error("the file has changed since it was opened");
}

void InputFile::require_range(uint64_t offset, uint64_t byte_count) const {
  if (offset > get_size() || byte_count > get_size() - offset) throw_truncated_file();
}

void InputFile::read_bytes(uint64_t offset, std::span<uint8_t> bytes) const {
  require_range(offset, bytes.size());
  while (!bytes.empty()) {
    const ssize_t bytes_read = pread(descriptor_, bytes.data(), bytes.size(), off_t(offset));
    if (bytes_read < 0) throw_read_error();
    if (bytes_read == 0) throw_truncated_file();
    offset += bytes_read;
    bytes = bytes.subspan(bytes_read);
  }
}

std::string InputFile::read_text(uint64_t offset, size_t limit) const {
  offset = std::min(offset, get_size());
  std::string text(std::min<uint64_t>(limit, get_size() - offset), '\0');
  read_bytes(offset, {reinterpret_cast<uint8_t*>(text.data()), text.size()});
  return text;
}

}  // namespace limen
