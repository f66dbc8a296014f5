#include "gpu/cpu/distances.hpp"

#include <vector>

#include "gpu/cpu/parallel.hpp"
#include "gpu/cpu/primitives.hpp"
#include "gpu/kernels/window/distance.hpp"

namespace limen::cpu {
namespace {

uint16_t increment_distance(uint16_t distance) {
  return uint16_t(min_value<uint16_t>(distance, distance_limit - 1) + 1);
}

void propagate_distances_down(uint64_t bits, const uint16_t* above, uint16_t* __restrict row) {
  for (int part = 0; part < word_bits; part += 32) {
    const auto half = uint32_t(bits >> part);
    for (int i = 0; i < 32; ++i) row[part + i] = uint16_t(increment_distance(above[part + i]) * ((half >> i) & 1));
  }
}

void propagate_distances_up(const uint16_t* below, uint16_t* __restrict row) {
  for (int i = 0; i < word_bits; ++i) row[i] = min_value(row[i], increment_distance(below[i]));
}

}  // namespace

Image<uint16_t> compute_column_distances(const BitMask& mask) {
  const Size size = mask.get_size();
  Image<uint16_t> result(mask.get_backend(), size);
  const ConstBitMaskView bits = mask.get_view();
  const ImageView<uint16_t> distances = result.get_view();
  const std::vector<uint16_t> border_distances(word_bits, distance_limit);
  parallel_for_chunks(size.get_words_per_row(), 16, [&](size_t first, size_t end) {
    for (int y = 0; y < size.height; ++y) {
      for (auto word = int(first), x = word * word_bits; word < int(end); ++word, x += word_bits) {
        propagate_distances_down(bits.get_row(y)[word], y > 0 ? &distances(x, y - 1) : border_distances.data(),
                                 &distances(x, y));
      }
    }
    for (int y = size.height - 2; y >= 0; --y) {
      for (auto word = int(first), x = word * word_bits; word < int(end); ++word, x += word_bits) {
        if (bits.get_row(y)[word] != 0) propagate_distances_up(&distances(x, y + 1), &distances(x, y));
      }
    }
  });
  return result;
}

Image<float> WindowOpsImpl::compute_distance_transform(const BitMask& mask, double aspect) {
  const Size size = mask.get_size();
  const Image<uint16_t> columns = compute_column_distances(mask);
  Image<float> result(mask.get_backend(), size);
  visit_row_distances(aspect, [&]<class Row>(const Row& prototype) {
    parallel_for_strips(size, 1, [&, bits = mask.get_view(), distances = result.get_view()](int top, int bottom) {
      constexpr int lanes = RowDistances::pack_width;
      const int pack_count = RowDistances::get_pack_count(size.width);
      std::vector<int> nearest_columns(pack_count);
      for (int y = top; y < bottom; ++y) {
        Row row = prototype;
        static_cast<RowDistances&>(row) = {columns.get_view().get_row(y), size.width, nearest_columns.data()};
        for (int stride = RowDistances::get_first_stride(size.width); stride > 0; stride /= 2) {
          for (int pack = stride; pack < pack_count; pack += 2 * stride) row.find_nearest_column(pack, stride);
        }
        for (int x = 0; x < size.get_pitch(); x += lanes)
          row.template compute_distances<lanes>(x, bits.get_row(y)).store_aligned_values(&distances(x, y));
      }
    });
  });
  return result;
}

}  // namespace limen::cpu
