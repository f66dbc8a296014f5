#pragma once

#include <cmath>
#include <numeric>

#include "gpu/algorithms/pixel_selection.hpp"
#include "gpu/algorithms/pixel_spans.hpp"
#include "gpu/algorithms/warping.hpp"
#include "gpu/kernels/pixel/edges.hpp"
#include "gpu/kernels/pixel/formulas.hpp"
#include "gpu/kernels/pixel/pixel_functors.hpp"
#include "gpu/kernels/pixel/stain_density.hpp"
#include "gpu/kernels/resample/sampling.hpp"
#include "gpu/kernels/resample/upsampling.hpp"
#include "gpu/kernels/window/residuals.hpp"
#include "gpu/ops/operand_checks.hpp"
#include "gpu/ops/pixel_ops.hpp"

namespace limen {

/// Implements PixelOps for any back end, given its Executor (cpu/executor.hpp or cuda/executor.cuh).
template <class Executor>
class PixelOpsImpl final : public PixelOps {
 public:
  explicit PixelOpsImpl(Backend& backend) : backend_(backend) {}

  BitMask select_pixels_in_range(const AnyImage& image, float low, float high) override {
    return std::visit(
        [&]<class T>(const Image<T>& typed) { return select_pixels<Executor>(convert_bounds<T>(low, high), typed); },
        image);
  }

  AnyImage apply_unary_op(const AnyImage& image, const UnaryOp& op) override {
    return std::visit([&](const auto& typed, auto functor) { return map_images(functor, typed); }, image, op);
  }

  AnyImage apply_binary_op(const AnyImage& a, const AnyImage& b, const BinaryOp& op) override {
    check_same_type(a, b);
    return std::visit(
        [&]<class T>(const Image<T>& typed, auto functor) { return map_images(functor, typed, std::get<Image<T>>(b)); },
        a, op);
  }

  BitMask apply_binary_op(const BitMask& a, const BitMask& b, const MaskOp& op) override {
    check_operands(a, b);
    BitMask result(backend_, a.get_size());
    std::visit(
        [&](auto functor) {
          Executor::map_elements(result.get_view().data, a.get_size().get_word_count(), functor, a.get_view().data,
                                 b.get_view().data);
        },
        op);
    return result;
  }

  Image<float> evaluate_formula(const AnyImage& a, const AnyImage& b, const AnyFormula& formula) override {
    check_same_type(a, b);
    const auto apply_to_floats = [&](auto functor) {
      return map_images(functor, std::get<Image<float>>(a), std::get<Image<float>>(b));
    };
    return std::get<Image<float>>(std::visit(apply_to_floats, formula));
  }

  AnyImage mix_channels(const std::array<AnyImage, 3>& channels, ChannelWeights weights) override {
    return map_rgb_channels(weights, channels);
  }

  AnyImage compute_stain_density(const std::array<AnyImage, 3>& rgb, const StainDensity& density) override {
    return map_rgb_channels(density, rgb);
  }

  AnyImage replace_outside_mask(const AnyImage& image, const BitMask& keep_mask, float value) override {
    check_valid_mask(image, keep_mask);
    return std::visit(
        [&]<class T>(const Image<T>& typed) -> AnyImage {
          Image<T> result(backend_, typed.get_size());
          Executor::run_functor(typed.get_size(), ReplaceOutside<T>{typed.get_view(), keep_mask.get_view(),
                                                                    round_to_type<T>(value), result.get_view()});
          return result;
        },
        image);
  }

  Image<float> convert_to_image(const BitMask& mask) override {
    Image<float> image(backend_, mask.get_size());
    Executor::run_functor(mask.get_size(), BitToPixel{mask.get_view(), image.get_view()});
    return image;
  }

  BitMask invert_mask(const BitMask& mask) override {
    BitMask inverted(backend_, mask.get_size());
    Executor::run_functor(mask.get_size().get_size_in_words(), InvertWord{mask.get_view(), inverted.get_view()});
    return inverted;
  }

  BitMask rasterise_outline(Size size, const Outline& outline) override {
    if (const Vertices* polygon = std::get_if<Vertices>(&outline)) return rasterise_polygon(backend_, size, *polygon);
    BitMask mask(backend_, size);
    const Size grid = size.get_size_in_words();
    if (const Box* box = std::get_if<Box>(&outline)) {
      Executor::run_functor(grid, FillOutline<Box>{*box, mask.get_view()});
    } else {
      Executor::run_functor(grid, FillOutline<InscribedEllipse>{std::get<InscribedEllipse>(outline), mask.get_view()});
    }
    return mask;
  }

  Image<float> compute_gradient(const AnyImage& image, const BitMask& valid) override {
    check_valid_mask(image, valid);
    Image<float> result(backend_, image.get_size());
    std::visit(
        [&]<class T>(const Image<T>& typed) {
          Executor::map_neighbours(result.get_view(), valid.get_view(), SobelMagnitude{}, typed.get_view());
        },
        image);
    return result;
  }

  Image<float> compute_laplacian(const Image<float>& image, float factor) override {
    Image<float> result(backend_, image.get_size());
    Executor::map_neighbours(result.get_view(), {}, Laplacian{factor}, image.get_view());
    return result;
  }

  BitMask suppress_non_maxima(const AnyImage& image, const BitMask& valid, const Image<float>& gradient) override {
    check_valid_mask(image, valid);
    Image<uint8_t> flags(backend_, image.get_size());
    Executor::map_neighbours(flags.get_view(), valid.get_view(), IsGradientMaximum{},
                             std::get<Image<float>>(image).get_view(), gradient.get_view());
    return select_pixels_in_range(flags, 1, 1);
  }

  Image<float> upsample_bilinear(const Image<float>& cells, int factor, Size size) override {
    if (factor == 1) return cells;
    // Upsample horizontally first, while the row count is small.
    Image<float> rows(backend_, {size.width, cells.get_size().height});
    Executor::run_functor(rows.get_size(), UpsampleRows{cells.get_view(), factor, rows.get_view()});
    Image<float> result(backend_, size);
    Executor::run_functor(Size{size.get_pitch() / UpsampleColumns::lanes, size.height},
                          UpsampleColumns{rows.get_view(), factor, result.get_view()});
    return result;
  }

  Image<float> sample_residuals(const AnyImage& image, const BitMask& valid, int radius, int cell_size) override {
    check_valid_mask(image, valid);
    Image<float> result(backend_, {divide_rounding_up(image.get_size().width, cell_size),
                                   divide_rounding_up(image.get_size().height, cell_size)});
    std::visit(
        [&]<class T>(const Image<T>& typed) {
          Executor::run_functor(result.get_size(), SampleResidual<T>{typed.get_view(), valid.get_view(), radius,
                                                                     cell_size, result.get_view()});
        },
        image);
    return result;
  }

  AnyImage equalise_histogram(const AnyImage& image, const BitMask& valid, const ClaheSettings& settings) override {
    check_valid_mask(image, valid);
    const TileGrid grid(image.get_size(), settings);
    auto counts = Array<uint32_t>::make_zeros(backend_, grid.tiles.get_area() * TileGrid::bin_count);
    Array<float> curves(backend_, grid.tiles.get_area() * TileGrid::knot_count);
    Array<CornerValues> cells(backend_, grid.get_cell_grid_size().get_area() * TileGrid::knot_count);
    return std::visit(
        [&]<class T>(const Image<T>& typed) -> AnyImage {
          Image<T> result(backend_, typed.get_size());
          Executor::count_tile_bins(grid, typed.get_view(), valid.get_view(), counts.get_data());
          Executor::run_functor(grid.tiles.get_area(),
                                ComputeTileCurve{settings.clip_limit, counts.get_data(), curves.get_data()});
          Executor::run_functor(Size{TileGrid::knot_count, int(grid.get_cell_grid_size().get_area())},
                                GatherCorners{grid, curves.get_data(), cells.get_data()});
          Executor::run_functor(
              Size{typed.get_size().get_pitch() / Executor::pack_width, typed.get_size().height},
              BlendCurves<T, Executor::pack_width>{grid, typed.get_view(), cells.get_data(), result.get_view()});
          return result;
        },
        image);
  }

  AnyImage warp_image(const AnyImage& image, const BitMask& valid, const Warp& warp) override {
    check_valid_mask(image, valid);
    check_operand_layouts(image.get_size(), image.get_backend(), warp.source_size, backend_);
    return std::visit([&](const auto& typed) { return AnyImage(warp_pixels<Executor>(typed, valid, warp)); }, image);
  }

  BitMask warp_mask(const BitMask& mask, const Warp& warp) override {
    if (mask) check_operand_layouts(mask.get_size(), mask.get_backend(), warp.source_size, backend_);
    return warp_bits<Executor>(backend_, mask, warp);
  }

  uint64_t count_set_pixels(const BitMask& mask) override {
    return Executor::template reduce_values<SetBitCounter>(mask.get_view().data, mask.get_size().get_word_count())
        .count;
  }

  ValueRange compute_value_range(const AnyImage& image, const BitMask& valid) override {
    check_valid_mask(image, valid);
    return std::visit(
        [&]<class T>(const Image<T>& typed) {
          return Executor::template reduce_values<MinMaxAccumulator<T>>(typed.get_view(), valid.get_view()).get_range();
        },
        image);
  }

  Energy compute_energy(const Image<float>& image, const BitMask& valid) override {
    check_valid_mask(image, valid);
    return Executor::template reduce_values<Energy>(image.get_view(), valid.get_view());
  }

  Image<float> sample_viewport(const AnyImage& image, const BitMask& valid, const Viewport& viewport) override {
    check_valid_mask(image, valid);
    const Array<PixelSpan> spans = compute_pixel_spans(backend_, viewport, image.get_size());
    Image<float> samples(backend_, viewport.samples);
    std::visit(
        [&]<class T>(const Image<T>& typed) {
          Executor::run_functor(viewport.samples,
                                SampleImage<T>{typed.get_view(), valid.get_view(), spans.get_data(),
                                               spans.get_data() + viewport.samples.width, samples.get_view()});
        },
        image);
    return samples;
  }

  Image<uint8_t> sample_viewport(const BitMask& mask, const Viewport& viewport) override {
    const Array<PixelSpan> spans = compute_pixel_spans(backend_, viewport, mask.get_size());
    Image<uint8_t> samples(backend_, viewport.samples);
    const SampleMask functor{mask.get_view(), spans.get_data(), spans.get_data() + viewport.samples.width,
                             samples.get_view()};
    viewport.zoom > SampleMaskCoarsely::max_zoom ? Executor::run_functor(viewport.samples, functor)
                                                 : Executor::run_functor(viewport.samples, SampleMaskCoarsely{functor});
    return samples;
  }

  Array<float> gather_pixels(const AnyImage& image, const Array<uint32_t>& pixel_indices) override {
    Array<float> values(backend_, pixel_indices.get_size());
    std::visit(
        [&]<class T>(const Image<T>& typed) {
          Executor::run_functor(pixel_indices.get_size(),
                                GatherPixels<T>{typed.get_view().data, pixel_indices.get_data(), values.get_data()});
        },
        image);
    return values;
  }

 private:
  template <class T>
  static ClosedInterval<T> convert_bounds(float low, float high) {
    if constexpr (std::is_floating_point_v<T>) {
      return {low, high};
    } else {
      low = max_value(std::ceil(low), 0);
      high = min_value(std::floor(high), std::numeric_limits<T>::max());
      return low <= high ? ClosedInterval<T>{T(low), T(high)} : ClosedInterval<T>{1, 0};
    }
  }

  template <class Op, class First, class... Rest>
  AnyImage map_images(Op op, const Image<First>& first, const Image<Rest>&... rest) {
    Image<std::invoke_result_t<Op, First, Rest...>> result(backend_, first.get_size());
    Executor::map_elements(result.get_view().data, first.get_size().get_padded_pixel_count(), op, first.get_view().data,
                           rest.get_view().data...);
    return result;
  }

  template <class Op>
  AnyImage map_rgb_channels(Op op, const std::array<AnyImage, 3>& rgb) {
    check_same_type(rgb[0], rgb[1], rgb[2]);
    return std::visit(
        [&]<class T>(const Image<T>& red) {
          return map_images(op, red, std::get<Image<T>>(rgb[1]), std::get<Image<T>>(rgb[2]));
        },
        rgb[0]);
  }

  /// For integer pixels, a lookup table is faster than evaluating the curve per pixel.
  template <std::integral T>
  AnyImage map_images(PowerCurve curve, const Image<T>& image) {
    std::vector<T> values(size_t{std::numeric_limits<T>::max()} + 1);
    std::iota(values.begin(), values.end(), T{0});
    const Array<T> ramp(backend_, values);
    Array<T> table(backend_, values.size());
    Executor::map_elements(table.get_data(), table.get_size(), curve, ramp.get_data());
    return map_images(LookUp<T>{table.get_data()}, image);
  }

  AnyImage map_images(StainDensity density, const Image<uint8_t>& red, const Image<uint8_t>& green,
                      const Image<uint8_t>& blue) {
    std::vector<float> terms;
    for (int channel = 0; channel < 3; ++channel) {
      for (int value = 0; value < TabulatedStainDensity::table_size; ++value)
        terms.push_back(density.compute_term(float(value), channel));
    }
    const Array<float> table(backend_, terms);
    return map_images(TabulatedStainDensity{table.get_data()}, red, green, blue);
  }

  Backend& backend_;
};

}  // namespace limen
