// TGA and Radiance HDR, through stb_image.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <format>
#include <list>

#include "app/io/decoder.hpp"
#include "app/io/pixels/image_builder.hpp"
#include "app/io/stream/byte_stream.hpp"

namespace limen {
namespace {

/// The I/O callbacks and allocator for one stb_image call. By default stb_image reads zeros past the end of a file and
/// reports success, so the callbacks throw instead, and the session owns the allocations that the exception would leak.
class StbSession {
 public:
  explicit StbSession(const InputFile& file) : stream_(file) { current = this; }
  ~StbSession() { current = nullptr; }

  static void* allocate_memory(size_t bytes) {
    return current->blocks_.emplace_back(std::make_unique_for_overwrite<uint8_t[]>(bytes)).get();
  }

  static int read_bytes(void* /*user*/, char* data, int size) {
    const std::span bytes(reinterpret_cast<uint8_t*>(data), size);
    // The first request targets stb_image's internal buffer, which may be filled partially. Requests for other buffers
    // must be filled completely.
    if (!current->stb_buffer_) current->stb_buffer_ = data;
    if (data != current->stb_buffer_) return current->stream_.read_bytes(bytes), size;
    const Bytes part = current->stream_.consume_required_bytes(size);
    std::ranges::copy(part, bytes.begin());
    return int(part.size());
  }

  static void skip_bytes(void* /*user*/, int bytes) { current->stream_.skip_bytes(bytes); }
  static int is_at_end(void* /*user*/) { return int(current->stream_.peek_bytes().empty()); }

 private:
  static inline thread_local StbSession* current = nullptr;

  FileStream stream_;
  const char* stb_buffer_ = nullptr;
  std::list<std::unique_ptr<uint8_t[]>> blocks_;
};

}  // namespace
}  // namespace limen

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_TGA
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#define STBI_FAILURE_USERMSG
#define STBI_MALLOC(bytes) limen::StbSession::allocate_memory(bytes)
#define STBI_REALLOC(memory, bytes) static_assert(false, "these two formats never reallocate")
#define STBI_FREE(memory) static_cast<void>(memory)
#include <stb_image.h>

namespace limen {
namespace {

constexpr stbi_io_callbacks callbacks{StbSession::read_bytes, StbSession::skip_bytes, StbSession::is_at_end};

/// Releases the memory pages that lie entirely within `bytes`, so that two copies of the image are never resident.
void release_pages(std::span<uint8_t> bytes) {
  const size_t page_size = sysconf(_SC_PAGESIZE);
  void* start = bytes.data();
  size_t length = bytes.size();
  if (std::align(page_size, page_size, start, length)) madvise(start, length / page_size * page_size, MADV_DONTNEED);
}

class StbDecoder final : public Decoder {
 public:
  StbDecoder(const InputFile& file, std::string format, Encoding encoding) : encoding_(std::move(encoding)) {
    const StbSession session(file);
    int width = 0;
    int height = 0;
    int sample_count = 0;
    if (stbi_info_from_callbacks(&callbacks, nullptr, &width, &height, &sample_count) == 0) {
      throw_unsupported_feature(std::format("this kind of {}", format));
    }
    encoding_.set_size(width, height);
    encoding_.set_default_sample_layout(sample_count);
    if (encoding_.get_row_byte_count(width) * height > INT_MAX)
      throw_unsupported_feature(std::format("{} of over 2 GB", format));
    info_ = make_image_info(std::move(format), encoding_);
  }

  MultiChannelImage read_plane(const InputFile& file, int /*plane*/) const override {
    const StbSession session(file);
    Size size;
    int sample_count = 0;
    const auto load_pixels = [&](auto loader) -> void* {
      return loader(&callbacks, nullptr, &size.width, &size.height, &sample_count, encoding_.samples_per_pixel);
    };
    void* const pixels =
        encoding_.sample.bits == 8 ? load_pixels(stbi_load_from_callbacks) : load_pixels(stbi_loadf_from_callbacks);
    if (!pixels) throw_corrupt_file(stbi_failure_reason());
    if (size != encoding_.size) throw_corrupt_file("it changed while it was read");

    ImageBuilder builder(encoding_);
    visit_bands({static_cast<uint8_t*>(pixels), encoding_.get_row_byte_count(size.width), 0, size.height},
                [&](const Band& band) {
                  builder.write_band(band);
                  release_pages(band.get_bytes());
                });
    return std::move(builder).build_image();
  }

 private:
  Encoding encoding_;
};

}  // namespace

std::unique_ptr<Decoder> open_tga(const InputFile& file) {
  Encoding encoding;
  encoding.alpha_may_be_unused = true;
  // stb_image handles bottom-to-top row order, but not right-to-left pixel order.
  if ((file.read_text(17, 1).at(0) & 0x10) != 0) encoding.orientation = 2;
  return std::make_unique<StbDecoder>(file, "TGA", encoding);
}

std::unique_ptr<Decoder> open_hdr(const InputFile& file) {
  Encoding encoding;
  encoding.sample = {32, SampleKind::floating_point};
  return std::make_unique<StbDecoder>(file, "Radiance HDR", encoding);
}

}  // namespace limen
