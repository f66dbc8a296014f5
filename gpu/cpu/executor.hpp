#pragma once

#include <mutex>
#include <unordered_map>
#include <vector>

#include "gpu/core/label_map.hpp"
#include "gpu/cpu/count_tiles.hpp"
#include "gpu/cpu/coverage.hpp"
#include "gpu/cpu/flood_costs.hpp"
#include "gpu/cpu/flood_fill.hpp"
#include "gpu/cpu/look_up.hpp"
#include "gpu/cpu/pack_bits.hpp"
#include "gpu/cpu/parallel.hpp"
#include "gpu/cpu/runs.hpp"
#include "gpu/cpu/sample_mask.hpp"
#include "gpu/cpu/set_pixels.hpp"
#include "gpu/cpu/transpose.hpp"
#include "gpu/kernels/numeric/atomics.hpp"
#include "gpu/kernels/pixel/edges.hpp"
#include "gpu/kernels/pixel/pointwise.hpp"

namespace limen::cpu {

/// Calls `callback(pixels, count)` for each run of valid pixels in row `y`.
template <class T>
void visit_valid_runs(ImageView<const T> image, ConstBitMaskView valid, int y, auto&& callback) {
  if (!valid) return callback(image.get_row(y), image.size.width);
  for (int word = 0; word < image.size.get_words_per_row(); ++word) {
    for (uint64_t bits = valid.get_row(y)[word]; bits != 0;) {
      const int first = find_lowest_set_bit(bits);
      callback(image.get_row(y) + word * word_bits + first, std::countr_one(bits >> first));
      bits &= bits + (uint64_t{1} << first);
    }
  }
}

/// The parallel loops that gpu/algorithms is parameterised on; cuda/executor.cuh has the same members.
///
/// Each loop copies its functor to the executing thread's stack, so that the compiler can prove that pixel stores do
/// not alias it.
struct Executor {
  /// The preferred number of pixels per call, for a functor with an inner loop.
  static constexpr int pack_width = word_bits;
  /// The pack width and the band height of a free rotation.
  static constexpr Size resample_tile{pack_width, 64};

  /// Calls `functor(index)` for each index below `count`, in parallel and in unspecified order.
  template <class Functor>
  static void run_functor(size_t count, const Functor& functor) {
    parallel_for_chunks(count, 2048, [&](size_t begin, size_t end) {
      const Functor local_functor = functor;
      for (size_t index = begin; index < end; ++index) local_functor(uint32_t(index));
    });
  }

  /// Calls `functor(x, y)` for each point of `grid`.
  template <class Functor>
  static void run_functor(Size grid, const Functor& functor) {
    parallel_for_chunks(grid.height, 8192 / std::max(grid.width, 1), [&](size_t top, size_t bottom) {
      const Functor local_functor = functor;
      const int width = grid.width;
      for (auto y = int(top); y < int(bottom); ++y) {
        for (int x = 0; x < width; ++x) local_functor(x, y);
      }
    });
  }

  static void run_functor(Size /*grid*/, const SampleMaskCoarsely& functor) { sample_mask_coarsely(functor); }

  template <class T>
  static void run_functor(Size /*grid*/, const BandTraversal<PermutePixels<T, pack_width>>& traversal) {
    transpose_pixels(traversal.functor);
  }

  /// Merges `compute_run_sums(index)` of every run into the accumulator of the run's object.
  template <class Accumulator, class Functor>
  static Array<Accumulator> accumulate_runs(const LabelMap& objects, const Functor& compute_run_sums) {
    Array<Accumulator> totals(objects.mask.get_backend(), objects.count);
    Accumulator* const total = totals.get_data();
    const uint32_t* const object_indices = objects.object_indices.get_data();
    const size_t run_count = objects.runs.get_size();
    const size_t chunk_count = get_chunk_count(run_count, 2048);
    const auto get_chunk_start = [&](size_t chunk) { return run_count * chunk / chunk_count; };

    // Objects are in raster order, so those that start in a chunk form an index range that only this chunk writes to.
    std::vector<uint32_t> first_new_objects(chunk_count + 1);
    for (size_t chunk = 0; chunk < chunk_count; ++chunk) {
      const uint32_t last =
          *std::max_element(object_indices + get_chunk_start(chunk), object_indices + get_chunk_start(chunk + 1));
      first_new_objects[chunk + 1] = std::max(first_new_objects[chunk], last + 1);
    }
    std::vector<std::unordered_map<uint32_t, Accumulator>> partial_sums(chunk_count);
    run_chunks(chunk_count, [&](size_t chunk) {
      std::fill(total + first_new_objects[chunk], total + first_new_objects[chunk + 1], Accumulator{});
      run_vectorised_loop([&] {
        // Cache the last lookup; otherwise most runs of a large object would need a hash lookup.
        std::pair<uint32_t, Accumulator*> last_lookup{~0U, nullptr};
        for (size_t run = get_chunk_start(chunk), end = get_chunk_start(chunk + 1); run < end; ++run) {
          const uint32_t object_index = object_indices[run];
          if (object_index < first_new_objects[chunk] && object_index != last_lookup.first)
            last_lookup = {object_index, &partial_sums[chunk][object_index]};
          (object_index == last_lookup.first ? *last_lookup.second : total[object_index])
              .merge_accumulator(compute_run_sums(uint32_t(run)), SerialMerge{});
        }
      });
    });
    for (const auto& parts : partial_sums) {
      for (const auto& [object_index, part] : parts) total[object_index].merge_accumulator(part, SerialMerge{});
    }
    return totals;
  }

  /// Writes `op(in[i]...)` for each index. On images, that includes the padding.
  template <class Out, class Op, class... In>
  static void map_elements(Out* out, size_t count, const Op& op, const In*... in) {
    parallel_for_chunks(count, 1 << 16,
                        [&](size_t begin, size_t end) { map_chunk(out + begin, end - begin, op, (in + begin)...); });
  }

  /// For complete images only, whose padding makes `count` a multiple of 64.
  static void map_elements(uint8_t* out, size_t count, LookUp<uint8_t> op, const uint8_t* in) {
    parallel_for_chunks(count / word_bits, 1 << 11, [&](size_t begin, size_t end) {
      apply_lookup_table(op.table, in + begin * word_bits, out + begin * word_bits, (end - begin) * word_bits);
    });
  }

  /// Sets the pixels for which `predicate(in[i]...)` is true.
  template <class Predicate, class... In>
  static void select_pixels(BitMaskView mask, const Predicate& predicate, const In*... in) {
    // A single-input comparison is so cheap that a second thread helps only on a larger image.
    constexpr size_t min_words_per_thread = sizeof...(In) == 1 ? 1 << 12 : 1 << 9;
    parallel_for_chunks(mask.size.get_word_count(), min_words_per_thread, [&](size_t first, size_t end) {
      constexpr size_t batch_words = 32;
      alignas(64) uint8_t flags[batch_words * word_bits];
      for (size_t word = first; word < end; word += batch_words) {
        const size_t word_count = std::min(batch_words, end - word);
        map_chunk(flags, word_count * word_bits, predicate, (in + word * word_bits)...);
        pack_flags(flags, mask.data + word, word_count);
      }
    });
    clear_padding(mask, 0, mask.size.get_row_count());
  }

  /// Writes `op(neighbours...)` for each valid pixel, given its 3 x 3 neighbourhood in each input. The result is
  /// unspecified at invalid pixels.
  template <class Out, class Op, class... In>
  static void map_neighbours(ImageView<Out> out, ConstBitMaskView valid, const Op& op, ImageView<const In>... in) {
    const Size size = out.size;
    const auto map_border_pixel = [&](int x, int y) { out(x, y) = op(MirroredNeighbours<In>{in, valid, x, y}...); };
    parallel_for_chunks(size.height, 8192 / size.width, [&](size_t top, size_t bottom) {
      const int segment_width = valid ? word_bits : size.width;
      for (auto y = int(top); y < int(bottom); ++y) {
        for (int left = 0; left < size.width; left += segment_width) {
          const int right = min_value(left + segment_width, size.width);
          const Coverage coverage(valid, left, y, {segment_width, 1}, 1);
          if (!coverage.any_valid) {
            std::fill(&out(left, y), &out(right, y), Out{});
          } else if (coverage.all_valid && y > 0 && y + 1 < size.height) {
            map_interior_pixels(out.get_row(y), max_value(left, 1), min_value(right, size.width - 1), size.get_pitch(),
                                op, in.get_row(y)...);
            if (left == 0) map_border_pixel(0, y);
            if (right == size.width) map_border_pixel(right - 1, y);
          } else {
            for (int x = left; x < right; ++x) map_border_pixel(x, y);
          }
        }
      }
    });
  }

  /// Adds every element to an accumulator.
  template <class Accumulator, class T>
  static Accumulator reduce_values(const T* elements, size_t count) {
    SharedAccumulator<Accumulator> total;
    parallel_for_chunks(count, 1 << 16, [&](size_t begin, size_t end) {
      total.merge_accumulator(reduce_chunk<Accumulator>(elements + begin, end - begin));
    });
    return total.result;
  }

  /// Adds every valid pixel to an accumulator.
  template <class Accumulator, class T>
  static Accumulator reduce_values(ImageView<const T> image, ConstBitMaskView valid) {
    SharedAccumulator<Accumulator> total;
    parallel_for_strips(image.size, 1, [&](int top, int bottom) {
      Accumulator strip;
      for (int y = top; y < bottom; ++y) {
        visit_valid_runs(image, valid, y, [&](const T* pixels, int count) {
          strip.merge_accumulator(reduce_chunk<Accumulator>(pixels, count), SerialMerge{});
        });
      }
      total.merge_accumulator(strip);
    });
    return total.result;
  }

  /// Adds each tile's valid pixels to its bins.
  template <class T>
  static void count_tile_bins(TileGrid grid, ImageView<const T> image, ConstBitMaskView valid, uint32_t* counts) {
    parallel_for_chunks(grid.get_band_count(), 4, [=](size_t first, size_t end) {
      for (size_t band = first; band < end; ++band)
        count_band_bins(grid, grid.get_band(int(band), image.size), image, valid, counts);
    });
  }

  /// Replaces each element by the sum of those before it, and returns the sum of all.
  static uint32_t compute_exclusive_scan(Array<uint32_t>& array) {
    uint32_t total = 0;
    for (uint32_t& element : std::span(array.get_data(), array.get_size())) {
      const uint32_t prefix_sum = total;
      total += element;
      element = prefix_sum;
    }
    return total;
  }

  /// At each set pixel, appends `functor.make_item(x, y, bit)` to `buffer` for each set bit of
  /// `functor.probe_pixel<IsInterior>(x, y)`. `IsInterior` guarantees that the pixel is not on the border. Clear pixels
  /// may be probed too. `functor.get_prefetch_addresses(pixel)` returns the addresses that a probe accesses.
  template <class Functor>
  static void collect_items(ConstBitMaskView mask, const Functor& functor,
                            AppendBuffer<typename Functor::Item> buffer) {
    parallel_for_strips(mask.size, 1,
                        [&](int top, int bottom) { collect_strip_items(mask, functor, buffer, top, bottom); });
  }

  /// `links` is a forest over the set pixels, in which each root links to itself. Replaces each link by its root.
  static constexpr auto compress_links = cpu::compress_links;
  static constexpr auto label_runs = cpu::label_runs;
  static constexpr auto write_labels = cpu::write_labels;
  /// Lowers the costs of a FloodGrid to the solution of its equations. The flags, which it overwrites, are those of
  /// FlagPassableTiles.
  static constexpr auto relax_flood_costs = cpu::relax_flood_costs;
  /// Optional: a back end may omit this fast path.
  static constexpr auto flood_fill_mask = cpu::flood_fill_mask;

 private:
  template <class Accumulator>
  struct SharedAccumulator {
    std::mutex mutex;
    Accumulator result;

    void merge_accumulator(const Accumulator& part) {
      const std::scoped_lock lock(mutex);
      result.merge_accumulator(part, SerialMerge{});
    }
  };

  template <class Out, class Op, class... In>
  static void map_chunk(Out* __restrict out, size_t count, Op op, const In*... in) {
    for (size_t i = 0; i < count; ++i) out[i] = op(in[i]...);
  }

  template <class Out, class Op, class... In>
  static void map_interior_pixels(Out* __restrict out, int begin, int end, int pitch, Op op, const In*... in) {
    for (int x = begin; x < end; ++x) out[x] = op(InteriorNeighbours<In>{in + x, pitch}...);
  }

  template <class Accumulator, class T>
  static Accumulator reduce_chunk(const T* elements, size_t count) {
    Accumulator accumulator;
    for (size_t i = 0; i < count; ++i) accumulator.add_value(elements[i]);
    return accumulator;
  }
};

}  // namespace limen::cpu
