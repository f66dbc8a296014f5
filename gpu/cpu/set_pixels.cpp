#include "gpu/cpu/set_pixels.hpp"

#include <utility>

#include "gpu/cpu/parallel.hpp"

namespace limen::cpu {
namespace {

/// Links every pixel on the path to the root, so that no segment is traversed twice. Racing threads write identical
/// values.
void compress_link_path(uint32_t pixel, uint32_t* links) {
  uint32_t next = load_atomic(links[pixel]);
  uint32_t root = load_atomic(links[next]);
  if (load_atomic(links[root]) != root) {
    for (uint32_t parent = 0; (parent = load_atomic(links[root])) != root;) root = parent;
    while (next != root) {
      const uint32_t visited = std::exchange(next, load_atomic(links[next]));
      store_atomic(links[visited], root);
    }
  }
  store_atomic(links[pixel], root);
}

}  // namespace

void compress_links(const BitMask& mask, uint32_t* links) {
  const size_t prefetch_offset = size_t{prefetch_row_offset} * mask.get_size().get_words_per_row();
  const size_t last_word = mask.get_size().get_word_count() - 1;
  parallel_for_chunks(
      mask.get_size().get_word_count(), 512, [=, words = mask.get_view().data](size_t first, size_t end) {
        for (size_t word = first; word < end; ++word) {
          if (words[word] == 0) continue;
          const uint32_t* prefetch_address = links + std::min(word + prefetch_offset, last_word) * word_bits;
          __builtin_prefetch(prefetch_address + find_lowest_set_bit(words[word]));
          __builtin_prefetch(prefetch_address + std::bit_width(words[word]) - 1);
          for (uint64_t bits = words[word]; bits != 0; bits &= bits - 1)
            compress_link_path(uint32_t(word * word_bits + find_lowest_set_bit(bits)), links);
        }
      });
}

}  // namespace limen::cpu
