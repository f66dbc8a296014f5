#include "app/recipe_io/zip_archive.hpp"

#include <minizip/unzip.h>
#include <minizip/zip.h>

#include <algorithm>
#include <format>

#include "app/base/file_error.hpp"
#include "app/io/stream/input_file.hpp"

namespace limen {

/// A string as minizip's file.
struct ZipBuffer {
  std::string bytes = {};
  size_t position = 0;

  static uLong read_bytes(void* /*opaque*/, void* stream, void* target, uLong byte_count) {
    auto& buffer = *static_cast<ZipBuffer*>(stream);
    const size_t copied_count = buffer.bytes.copy(static_cast<char*>(target), byte_count, buffer.position);
    buffer.position += copied_count;
    return copied_count;
  }

  static uLong write_bytes(void* /*opaque*/, void* stream, const void* source, uLong byte_count) try {
    auto& buffer = *static_cast<ZipBuffer*>(stream);
    buffer.bytes.replace(buffer.position, byte_count, static_cast<const char*>(source), byte_count);
    buffer.position += byte_count;
    return byte_count;
  } catch (const std::bad_alloc&) {
    return 0;
  }

  static long seek_position(void* /*opaque*/, void* stream, ZPOS64_T offset, int origin) {
    auto& buffer = *static_cast<ZipBuffer*>(stream);
    if (origin != ZLIB_FILEFUNC_SEEK_SET)
      offset += origin == ZLIB_FILEFUNC_SEEK_CUR ? buffer.position : buffer.bytes.size();
    if (offset > buffer.bytes.size()) return -1;
    buffer.position = offset;
    return 0;
  }

  zlib_filefunc64_def make_callbacks() {
    const auto report_success = [](void*, void*) { return 0; };
    return {[](void* opaque, const void*, int) { return opaque; },
            read_bytes,
            write_bytes,
            [](void*, void* stream) { return ZPOS64_T{static_cast<ZipBuffer*>(stream)->position}; },
            seek_position,
            report_success,
            report_success,
            this};
  }
};

namespace {

void check_zip_write(int status) {
  if (status != ZIP_OK) throw Error(std::format("the ZIP archive cannot be written: minizip's error {}", status));
}

/// Before zlib 1.2.9, minizip omits the ZIP64 records that more than 65535 entries need, and unzip rejects the archive.
void add_missing_zip64_records(std::string& archive, size_t end_record_offset, uint64_t entry_count) {
  constexpr std::string_view locator_signature = "PK\6\7";
  constexpr size_t locator_bytes = 20;
  if (entry_count <= UINT16_MAX || archive.compare(end_record_offset - locator_bytes, 4, locator_signature) == 0)
    return;
  const auto encode_uint = [](uint64_t value, size_t byte_count) {
    std::string bytes;
    for (; bytes.size() < byte_count; value >>= 8) bytes += char(value);
    return bytes;
  };
  const auto widen_field = [&](size_t offset) {
    return archive.substr(end_record_offset + offset, 4) + encode_uint(0, 4);
  };
  // Its remaining length, two versions, two disk numbers, two counts, and the directory's size and offset.
  const std::string record = "PK\6\6" + encode_uint(44, 8) + encode_uint(45, 2) + encode_uint(45, 2) +
                             encode_uint(0, 8) + encode_uint(entry_count, 8) + encode_uint(entry_count, 8) +
                             widen_field(12) + widen_field(16);
  const std::string locator =
      std::string(locator_signature) + encode_uint(0, 4) + encode_uint(end_record_offset, 8) + encode_uint(1, 4);
  archive.insert(end_record_offset, record + locator);
}

}  // namespace

void visit_zip_entries(std::string archive, size_t max_total_bytes,
                       const std::function<bool(std::string_view)>& is_selected,
                       const std::function<void(const std::string&, std::string_view)>& visit) {
  ZipBuffer buffer{std::move(archive)};
  zlib_filefunc64_def callbacks = buffer.make_callbacks();
  const std::unique_ptr<void, decltype(&unzClose)> zip(unzOpen2_64("", &callbacks), unzClose);
  unz_global_info64 directory{};
  if (!zip || unzGetGlobalInfo64(zip.get(), &directory) != UNZ_OK)
    throw_corrupt_file("the directory of the ZIP archive is missing");
  if (directory.number_entry == 0) return;

  size_t remaining_bytes = max_total_bytes;
  std::string name_buffer(UINT16_MAX, '\0');
  for (int status = unzGoToFirstFile(zip.get()); status != UNZ_END_OF_LIST_OF_FILE;
       status = unzGoToNextFile(zip.get())) {
    unz_file_info64 info{};
    if (status != UNZ_OK || unzGetCurrentFileInfo64(zip.get(), &info, name_buffer.data(), name_buffer.size(), nullptr,
                                                    0, nullptr, 0) != UNZ_OK) {
      throw_corrupt_file("the directory of the ZIP archive cannot be read");
    }
    const std::string name = name_buffer.substr(0, info.size_filename);
    if (!is_selected(name)) continue;
    if ((info.flag & 1) != 0) throw_unsupported_feature("an encrypted ZIP archive");
    if (info.uncompressed_size > remaining_bytes)
      throw Error(std::format("unpacks to more than {} MiB", max_total_bytes >> 20));
    remaining_bytes -= info.uncompressed_size;
    std::string content(info.uncompressed_size, '\0');
    // Closing the entry verifies its CRC.
    if (unzOpenCurrentFile(zip.get()) != UNZ_OK ||
        unzReadCurrentFile(zip.get(), content.data(), unsigned(content.size())) != std::ssize(content) ||
        unzCloseCurrentFile(zip.get()) != UNZ_OK) {
      throw_corrupt_file(std::format("its entry {} cannot be unpacked", escape_non_printable(name)));
    }
    visit(name, content);
  }
}

struct ZipWriter::State {
  struct Closer {
    void operator()(zipFile open_zip) const { zipClose(open_zip, nullptr); }
  };

  ZipBuffer buffer;
  std::unique_ptr<void, Closer> zip;
  uint64_t entry_count = 0;
};

ZipWriter::ZipWriter() : state_(std::make_unique<State>()) {
  zlib_filefunc64_def callbacks = state_->buffer.make_callbacks();
  state_->zip.reset(zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &callbacks));
  if (!state_->zip) throw std::bad_alloc();
}

ZipWriter::~ZipWriter() = default;

void ZipWriter::add_entry(const std::string& name, std::string_view content) {
  // For less, starting the compressor takes much longer than it saves.
  constexpr size_t min_compressed_bytes = 1024;
  constexpr uLong utf8_flag = 1 << 11;
  if (content.size() > INT32_MAX) throw Error(std::format("the ZIP entry {} would exceed 2 GiB", name));
  zip_fileinfo info{};
  info.tmz_date.tm_mday = 1;
  info.tmz_date.tm_year = 1980;
  const int method = content.size() < min_compressed_bytes ? 0 : Z_DEFLATED;
  void* const zip = state_->zip.get();
  check_zip_write(zipOpenNewFileInZip4_64(zip, name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr, method,
                                          Z_BEST_SPEED, 0, -MAX_WBITS, DEF_MEM_LEVEL, Z_DEFAULT_STRATEGY, nullptr, 0, 0,
                                          utf8_flag, 0));
  check_zip_write(zipWriteInFileInZip(zip, content.data(), unsigned(content.size())));
  check_zip_write(zipCloseFileInZip(zip));
  ++state_->entry_count;
}

std::string ZipWriter::finish_archive(const std::string& comment) && {
  check_zip_write(zipClose(state_->zip.release(), comment.c_str()));
  constexpr size_t end_record_bytes = 22;
  std::string archive = std::move(state_->buffer.bytes);
  add_missing_zip64_records(archive, archive.size() - comment.size() - end_record_bytes, state_->entry_count);
  return archive;
}

}  // namespace limen
