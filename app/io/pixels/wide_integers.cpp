#include "app/io/pixels/wide_integers.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "gpu/cpu/parallel.hpp"
#include "gpu/dispatch/cpu_backend.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

using Int128 = __int128;

constexpr Int128 max_exact_float = 1 << 24;

struct IntegerRange {
  Int128 low = Int128{1} << 100;
  Int128 high = -(Int128{1} << 100);

  void include_range(Int128 other_low, Int128 other_high) {
    low = std::min(low, other_low);
    high = std::max(high, other_high);
  }
};

/// Returns 0 if floats represent `range` exactly without an offset, or if no offset makes it exact.
Int128 choose_offset(IntegerRange range) {
  if (range.low >= -max_exact_float && range.high <= max_exact_float) return 0;
  // A double represents every 64-bit multiple of `alignment` exactly, and planes with similar values get the same
  // offset.
  constexpr Int128 alignment = 1 << 16;
  const Int128 offset = std::max(range.low, range.high - max_exact_float + alignment) & -alignment;
  return range.low - offset >= -max_exact_float ? offset : 0;
}

void visit_rows_in_parallel(Size size, const auto& visit_row) {
  cpu::parallel_for_chunks(size.height, (1 << 17) / size.width + 1, [&](size_t begin, size_t end) {
    for (size_t y = begin; y < end; ++y) visit_row(int(y));
  });
}

/// A view of one sample's low and high word planes as `Integer` values.
template <class Integer>
class WordPlane {
 public:
  WordPlane(AnyImage& low_words, const AnyImage* high_words, std::optional<double> no_data)
      : low_(std::get<Image<float>>(low_words).get_view()) {
    if (high_words) high_ = std::get<Image<float>>(*high_words).get_view();
    // The largest 64-bit integers round up as doubles.
    if (!no_data || *no_data != std::floor(*no_data) || *no_data < double(Limits::min()) ||
        *no_data > double(Limits::max())) {
      return;
    }
    has_no_data_ = true;
    no_data_ = *no_data == double(Limits::max()) ? Limits::max() : Integer(*no_data);
  }

  void extend_range(IntegerRange& range) const {
    std::mutex mutex;
    visit_rows_in_parallel(low_.size, [&](int y) {
      Integer low = Limits::max();
      Integer high = Limits::min();
      for (int x = 0; x < low_.size.width; ++x) {
        const Integer value = get_value(x, y);
        low = std::min(low, is_no_data(value) ? Limits::max() : value);
        high = std::max(high, is_no_data(value) ? Limits::min() : value);
      }
      const std::scoped_lock lock(mutex);
      if (low <= high) range.include_range(low, high);
    });
  }

  void convert_to_floats(Int128 offset) const {
    using Unsigned = std::make_unsigned_t<Integer>;
    visit_rows_in_parallel(low_.size, [&](int y) {
      const WordPlane plane = *this;
      float* const row = plane.low_.get_row(y);
      for (int x = 0; x < plane.low_.size.width; ++x) {
        const Integer value = plane.get_value(x, y);
        const auto difference = std::make_signed_t<Integer>(Unsigned(value) - Unsigned(offset));
        row[x] = plane.is_no_data(value) ? NAN : offset == 0 ? float(value) : float(difference);
      }
    });
  }

 private:
  using Limits = std::numeric_limits<Integer>;

  bool is_no_data(Integer value) const { return has_no_data_ & (value == no_data_); }

  Integer get_value(int x, int y) const {
    const auto low = std::bit_cast<uint32_t>(low_.get_row(y)[x]);
    if constexpr (sizeof(Integer) == 4) return Integer(low);
    return Integer(uint64_t{std::bit_cast<uint32_t>(high_.get_row(y)[x])} << 32 | low);
  }

  ImageView<float> low_;
  ImageView<const float> high_{};
  bool has_no_data_ = false;
  Integer no_data_ = 0;
};

template <class Integer>
double convert_planes(std::span<AnyImage> low_words, std::span<const AnyImage> high_words, const Encoding& encoding) {
  // Colour conversions need absolute values, and their individual samples can equal the no-data value by coincidence.
  const bool is_stored_as_is = encoding.colour == ColourModel::gray || encoding.colour == ColourModel::rgb;
  const auto is_data = [&](int sample) { return is_stored_as_is && sample != encoding.alpha_index; };
  std::vector<WordPlane<Integer>> planes;
  IntegerRange range;
  for (int i = 0; i < std::ssize(low_words); ++i) {
    planes.emplace_back(low_words[i], high_words.empty() ? nullptr : &high_words[i],
                        is_data(i) ? encoding.no_data : std::nullopt);
    if (is_data(i)) planes.back().extend_range(range);
  }
  const Int128 offset = choose_offset(range);
  for (int i = 0; i < std::ssize(planes); ++i) planes[i].convert_to_floats(is_data(i) ? offset : 0);
  return double(offset);
}

}  // namespace

double convert_wide_integers(std::span<AnyImage> low_words, std::span<const AnyImage> high_words,
                             const Encoding& encoding) {
  const bool is_signed = encoding.sample.kind == SampleKind::signed_integer;
  const auto convert_words = high_words.empty() ? (is_signed ? convert_planes<int32_t> : convert_planes<uint32_t>)
                                                : (is_signed ? convert_planes<int64_t> : convert_planes<uint64_t>);
  return convert_words(low_words, high_words, encoding);
}

void unify_value_offsets(std::span<MultiChannelImage> images) {
  if (std::ranges::count(images, images.front().value_offset, &MultiChannelImage::value_offset) == std::ssize(images))
    return;
  IntegerRange range;
  for (const MultiChannelImage& image : images) {
    for (const AnyImage& channel : image.channels) {
      const ValueRange channel_range = get_cpu_backend().get_pixel_ops().compute_value_range(channel, image.valid);
      const auto offset = Int128(image.value_offset);
      if (channel_range.low <= channel_range.high)
        range.include_range(offset + Int128(channel_range.low), offset + Int128(channel_range.high));
    }
  }
  const auto offset = double(choose_offset(range));
  for (MultiChannelImage& image : images) {
    const double shift = std::exchange(image.value_offset, offset) - offset;
    for (AnyImage& channel : image.channels) {
      const ImageView<float> pixels = std::get<Image<float>>(channel).get_view();
      visit_rows_in_parallel(pixels.size, [&](int y) {
        for (float& value : std::span(pixels.get_row(y), pixels.size.width)) value = float(value + shift);
      });
    }
  }
}

}  // namespace limen
