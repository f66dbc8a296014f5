#include "app/batch/journal.hpp"

#include <fcntl.h>
#include <isa-l/crc.h>
#include <sys/file.h>
#include <unistd.h>

#include <span>
#include <utility>

#include "app/base/output_file.hpp"

namespace limen::batch {
namespace {

/// Never zero for all-zero bytes, which a file may contain after a power failure.
uint32_t compute_record_checksum(uint32_t tag, std::string_view bytes) {
  return crc32_gzip_refl(~tag, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
}

bool read_exact_bytes(int descriptor, uint64_t offset, std::span<char> bytes) {
  while (!bytes.empty()) {
    const ssize_t read_count = pread(descriptor, bytes.data(), bytes.size(), off_t(offset));
    if (read_count <= 0) return false;
    offset += read_count;
    bytes = bytes.subspan(read_count);
  }
  return true;
}

}  // namespace

Journal::Journal(std::filesystem::path path, const Visitor& replay)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666)) {
  check_io_result(descriptor_ >= 0);
  try {
    if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      throw JournalError(path_, "is in use: another run is writing the same table");
    }
    Header header{};
    for (std::string bytes; replay && load_record(end_, header, bytes); end_ += sizeof header + header.size) {
      replay(end_, header.tag, bytes);
    }
    check_io_result(ftruncate(descriptor_, off_t(end_)) == 0);
  } catch (...) {
    close(descriptor_);
    throw;
  }
}

Journal::~Journal() {
  if (end_ == 0) unlink(path_.c_str());
  close(descriptor_);
}

Journal::Offset Journal::append_record(uint32_t tag, std::string_view bytes) {
  const Header header{bytes.size(), tag, compute_record_checksum(tag, bytes)};
  const std::scoped_lock lock(mutex_);
  write_bytes(end_, {reinterpret_cast<const char*>(&header), sizeof header});
  write_bytes(end_ + sizeof header, bytes);
  return std::exchange(end_, end_ + sizeof header + bytes.size());
}

std::string Journal::read_record(Offset offset) const {
  Header header{};
  std::string bytes;
  if (!load_record(offset, header, bytes)) throw JournalError(path_, "cannot be read back");
  return bytes;
}

void Journal::clear_records() {
  const std::scoped_lock lock(mutex_);
  check_io_result(ftruncate(descriptor_, 0) == 0);
  end_ = 0;
}

bool Journal::load_record(Offset offset, Header& header, std::string& bytes) const {
  if (!read_exact_bytes(descriptor_, offset, {reinterpret_cast<char*>(&header), sizeof header})) return false;
  if (header.size > uint64_t(lseek(descriptor_, 0, SEEK_END))) return false;
  bytes.resize(header.size);
  return read_exact_bytes(descriptor_, offset + sizeof header, bytes) &&
         compute_record_checksum(header.tag, bytes) == header.checksum;
}

void Journal::write_bytes(uint64_t offset, std::string_view bytes) const {
  check_io_result(write_at_offset(descriptor_, offset, bytes));
}

void Journal::check_io_result(bool succeeded) const {
  if (!succeeded) throw JournalError(path_, format_write_error());
}

}  // namespace limen::batch
