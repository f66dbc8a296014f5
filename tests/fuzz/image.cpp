// Fuzzes every image decoder: a decoded image must match its ImageInfo.
#include <sys/mman.h>
#include <unistd.h>

#include <format>

#include "app/recipe_io/provenance.hpp"
#include "tests/fuzz/target.hpp"

void limen::fuzz::process_input(std::string_view bytes) {
  static const int memory_file = memfd_create("image", 0);
  require_invariant(ftruncate(memory_file, 0) == 0 &&
                    pwrite(memory_file, bytes.data(), bytes.size(), 0) == std::ssize(bytes));
  const ImageFile file(std::format("/proc/self/fd/{}", memory_file));
  const ImageInfo& info = file.get_info();
  require_invariant(info.get_plane_count() > 0 && info.get_channel_count() > 0);
  // A small valid file can decode to gigabytes, which would only slow down fuzzing.
  if (info.get_plane_byte_count() > 1 << 20) return;
  for (int plane = 0; plane < std::min(info.is_uniform ? info.get_plane_count() : 1, 4); ++plane) {
    const MultiChannelImage image = file.decode_plane(plane);
    require_invariant(image.get_size() == info.size && (!image.is_rgb || image.channels.size() >= 3));
    require_invariant(plane > 0 || std::ssize(image.channels) == info.get_channel_count());
  }
  read_provenance(file);
}
