#include <gmock/gmock.h>

#include <map>
#include <thread>

#include "gpu/ops/operators.hpp"
#include "tests/compute/reference/windows.hpp"
#include "tests/compute/scenes.hpp"

namespace limen::test {
namespace {

class Primitives : public BackendTest {
 protected:
  static AnyImage upload_plane(const Plane& plane, Depth depth) {
    return convert_to_any_image(plane, depth).transfer_to_backend(get_backend());
  }

  static Histogram compute_value_histogram(const std::vector<double>& values, Depth depth) {
    Plane plane({int(values.size()), 1});
    plane.cells = values;
    return evaluate_step_texts(get_backend(), convert_to_multi_channel_image({plane}, depth), {}).gray.get_histogram();
  }
};

TEST_P(Primitives, ImagesCompareWithScalars) {
  for (const Depth depth : depths) {
    const Plane plane = draw_uniform_noise({131, 7}, depth, 1);
    const AnyImage image = upload_plane(plane, depth);
    for (const double level : {plane(5, 5), plane(5, 5) + 1e-9, 100.5, -1e300, 400.0, 1e300}) {
      const auto make_expected_mask = [&](auto compare) {
        return generate_grid<uint8_t>(plane.size, [&](int x, int y) { return compare(plane(x, y), level); });
      };
      EXPECT_TRUE(convert_to_bit_grid(image > level) == make_expected_mask(std::greater{})) << level;
      EXPECT_TRUE(convert_to_bit_grid(image >= level) == make_expected_mask(std::greater_equal{})) << level;
      EXPECT_TRUE(convert_to_bit_grid(image < level) == make_expected_mask(std::less{})) << level;
      EXPECT_TRUE(convert_to_bit_grid(image <= level) == make_expected_mask(std::less_equal{})) << level;
    }
  }
}

TEST_P(Primitives, LargeRadiusMediansMatchReferenceAcrossTiles) {
  const Size size{397, 271};
  // In 16 bits, every window has a different median.
  const auto make_steep_ramp = [&](Depth depth) {
    return generate_grid<double>(size,
                                 [&](int x, int y) { return (41 * x + 173 * y) / (depth == Depth::u8 ? 256 : 1); });
  };
  for (const Depth depth : depths) {
    for (const Plane& plane : {draw_blob_plane(size, depth, 1),
                               add_invalid_pixels(draw_uniform_noise(size, depth, 2), 2), make_steep_ramp(depth)}) {
      for (const int radius : {4, 6, 27, 28, 60}) {
        const std::string step = "median radius=" + std::to_string(radius);
        const Plane medians = convert_to_plane(
            evaluate_step_texts(get_backend(), convert_to_multi_channel_image({plane}, depth), {step}).gray);
        // The full reference would take minutes. This stride samples every row.
        for (int index = 0; index < int(size.get_area()); index += 263) {
          const int x = index % size.width;
          const int y = index / size.width;
          if (std::isnan(plane(x, y))) continue;
          ASSERT_EQ(medians(x, y), compute_median_at(plane, x, y, radius)) << step << " at " << x << ", " << y;
        }
      }
    }
  }
}

TEST_P(Primitives, MedianIsZeroOutsideRegion) {
  for (const std::string step : {"median radius=1", "median radius=9"}) {
    const MultiChannelImage source_image = convert_to_multi_channel_image({Plane({300, 200}, 700)}, Depth::u16);
    const Plane saved = convert_to_plane(
        evaluate_step_texts(get_backend(), source_image, {"rectangle x=100 width=50", step}).gray.get_image());
    EXPECT_TRUE(saved == generate_grid<double>(saved.size, [](int x, int) { return x >= 100 && x < 150 ? 700 : 0; }))
        << step;
  }
}

TEST_P(Primitives, UnsignedSubtractionSaturatesAtZero) {
  const Plane first = draw_uniform_noise({67, 5}, Depth::u16, 1);
  const Plane second = draw_uniform_noise({67, 5}, Depth::u16, 2);
  const auto a = std::get<Image<uint16_t>>(upload_plane(first, Depth::u16));
  const auto b = std::get<Image<uint16_t>>(upload_plane(second, Depth::u16));
  const Image<uint16_t> difference = a - b;
  EXPECT_TRUE(convert_to_plane(difference) ==
              map_valid_pixels(first, [&](int x, int y) { return std::max(first(x, y) - second(x, y), 0.0); }));
  const BitMask mask = a > 400;
  EXPECT_EQ(count_set_pixels(mask),
            uint64_t(std::ranges::count_if(first.cells, [](double value) { return value > 400; })));
}

TEST_P(Primitives, MaskOperatorsMatchBooleanLogic) {
  const BitGrid first = draw_random_bits({131, 7}, 0.5, 1);
  const BitGrid second = draw_random_bits({131, 7}, 0.5, 2);
  const BitMask a = convert_to_bit_mask(first).transfer_to_backend(get_backend());
  const BitMask b = convert_to_bit_mask(second).transfer_to_backend(get_backend());
  const auto make_expected_mask = [&](auto op) {
    return generate_grid<uint8_t>(first.size, [&](int x, int y) { return op(first(x, y), second(x, y)); });
  };
  EXPECT_TRUE(convert_to_bit_grid(a & b) == make_expected_mask(std::logical_and{}));
  EXPECT_TRUE(convert_to_bit_grid(a | b) == make_expected_mask(std::logical_or{}));
  EXPECT_TRUE(convert_to_bit_grid(a - b) == make_expected_mask(std::greater{}));
  EXPECT_TRUE(convert_to_bit_grid(~a | b) == make_expected_mask(std::less_equal{}));
}

TEST_P(Primitives, OperatorsRejectMismatchedAndNullOperands) {
  const BitMask mask = BitMask::make_zeros(get_backend(), {70, 3});
  const AnyImage bytes = Image<uint8_t>::make_zeros(get_backend(), {70, 3});
  EXPECT_THAT([&] { mask | BitMask::make_zeros(get_backend(), {3, 70}); },
              testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr("70 x 3 and 3 x 70")));
  EXPECT_THROW(bytes - AnyImage(Image<uint8_t>::make_zeros(get_backend(), {70, 4})), std::invalid_argument);
  EXPECT_THROW(bytes - AnyImage(Image<float>::make_zeros(get_backend(), {70, 3})), std::invalid_argument);
  EXPECT_THROW(mask & BitMask(), std::invalid_argument);
  EXPECT_THROW(~BitMask(), std::invalid_argument);
  EXPECT_THROW(AnyImage() > 1, std::invalid_argument);
  EXPECT_EQ(count_set_pixels(restrict_mask(~mask, {})), 210U);
  EXPECT_EQ(count_set_pixels(restrict_mask(~mask, mask)), 0U);
  if (!get_backend().is_host()) {
    EXPECT_THROW(mask - mask.transfer_to_backend(get_cpu_backend()), std::invalid_argument);
  }
}

TEST_P(Primitives, HistogramsCountEveryValidPixel) {
  for (const Depth depth : {Depth::u8, Depth::u16}) {
    // The CPU histogram counts bytes in pairs for images of at least 2^21 pixels.
    const int rows = depth == Depth::u8 ? 2059 : 1029;
    for (const Plane& plane : {draw_uniform_noise({1021, rows}, depth, 1),
                               add_invalid_pixels(draw_blob_plane({1033, rows}, depth, 2), 3), Plane({640, 480}, 9)}) {
      std::map<double, uint64_t> expected;
      for (const double value : plane.cells) {
        if (!std::isnan(value)) ++expected[value];
      }
      for (const Depth storage_depth : {depth, Depth::f32}) {
        const Histogram histogram =
            evaluate_step_texts(get_backend(), convert_to_multi_channel_image({plane}, storage_depth), {})
                .gray.get_histogram();
        std::map<double, uint64_t> actual;
        for (int bin = 0; bin < histogram.get_bin_count(); ++bin) {
          if (histogram.counts[bin] != 0) actual[histogram.get_bin_value(bin)] = histogram.counts[bin];
        }
        EXPECT_TRUE(actual == expected);
      }
    }
  }
}

TEST_P(Primitives, IntegerBinWidthIsGreatestCommonDivisor) {
  const Histogram stepped = compute_value_histogram({1000, 1048, 1016, 1016}, Depth::u16);
  EXPECT_EQ(stepped.origin, 1000);
  EXPECT_EQ(stepped.step, 16);
  EXPECT_THAT(stepped.counts, testing::ElementsAre(1, 2, 0, 1));
  const Histogram outlier_histogram = compute_value_histogram({-3, -2, 1000000}, Depth::f32);
  EXPECT_EQ(outlier_histogram.step, 1);
  EXPECT_EQ(outlier_histogram.get_max_value(), 1000000);
  EXPECT_EQ(outlier_histogram.get_total_count(), 3U);
}

TEST_P(Primitives, FloatHistogramHasFewEmptyBins) {
  const Histogram histogram = compute_value_histogram(draw_uniform_noise({5000, 1}, Depth::f32, 1).cells, Depth::f32);
  EXPECT_EQ(histogram.get_total_count(), 5000U);
  EXPECT_GE(histogram.get_bin_count(), 256);
  EXPECT_LT(std::ranges::count(histogram.counts, 0), histogram.get_bin_count() / 50);
  EXPECT_EQ(compute_value_histogram({-3e38, 0.5, 3e38}, Depth::f32).get_total_count(), 3U);
}

TEST_P(Primitives, FloatOutliersOnConstantBackgroundAreSelected) {
  Plane plane({100, 100}, 0.25);
  plane(7, 7) = plane(50, 9) = 1e6 + 0.5;
  EXPECT_EQ(evaluate_step_texts(get_backend(), convert_to_multi_channel_image({plane}, Depth::f32), {"auto"})
                .mask.get_pixel_count(),
            2U);
}

TEST_P(Primitives, SamplesAreAreaAverages) {
  const Plane plane = add_invalid_pixels(draw_uniform_noise({150, 41}, Depth::u8, 1), 2);
  const BitGrid bits = draw_random_bits(plane.size, 0.3, 3);
  const GrayImage gray =
      evaluate_step_texts(get_backend(), convert_to_multi_channel_image({plane}, Depth::u8), {}).gray;
  for (const double zoom : {0.013, 0.11, 0.3, 0.5, 0.9}) {
    const Viewport viewport{{140, 45}, -3.25, -1.5, zoom};
    const Plane image = convert_to_plane(
        get_backend().get_pixel_ops().sample_viewport(gray.get_image(), gray.get_valid_mask(), viewport));
    const Plane coverage = convert_to_plane(get_backend().get_pixel_ops().sample_viewport(
        convert_to_bit_mask(bits).transfer_to_backend(get_backend()), viewport));
    const Plane sampled_bits = convert_to_plane(get_backend().get_pixel_ops().sample_viewport(
        upload_plane(generate_grid<double>(bits.size, bits), Depth::u8), {}, viewport));
    const auto compute_overlap = [&](int pixel, double start) {
      return std::max(std::min(pixel + 1.0, start + 1 / zoom) - std::max<double>(pixel, start), 0.0);
    };
    for_each_pixel(viewport.samples, [&](int column, int row) {
      double sum = 0;
      double total = 0;
      for (int y = 0; y < plane.size.height; ++y) {
        const double row_weight = compute_overlap(y, viewport.top + row / zoom);
        for (int x = 0; x < plane.size.width && row_weight > 1e-9; ++x) {
          const double weight = row_weight * compute_overlap(x, viewport.left + column / zoom);
          if (weight > 1e-9 && !std::isnan(plane(x, y))) sum += weight * plane(x, y), total += weight;
        }
      }
      if (total > 0) {
        ASSERT_NEAR(image(column, row), sum / total, 0.01);
      } else {
        ASSERT_TRUE(std::isnan(image(column, row)));
      }
      if (zoom <= 0.25) return;
      ASSERT_NEAR(coverage(column, row), std::fmax(255 * sampled_bits(column, row), 0), 0.51);
    });
  }
}

TEST_P(Primitives, DistantMaskSamplesCoverThePixelsWhoseCentresTheyHold) {
  const BitGrid bits = draw_random_bits({450, 141}, 0.3, 3);
  const BitMask mask = convert_to_bit_mask(bits).transfer_to_backend(get_backend());
  for (const double zoom : {0.0047, 0.0131, 0.11, 0.25}) {
    const Viewport viewport{{140, 45}, -3.27, -1.61, zoom};
    const Plane coverage = convert_to_plane(get_backend().get_pixel_ops().sample_viewport(mask, viewport));
    Plane set_counts(viewport.samples);
    Plane pixel_counts(viewport.samples);
    for_each_pixel(bits.size, [&](int x, int y) {
      const auto column = int((x + 0.5 - viewport.left) * zoom);
      const auto row = int((y + 0.5 - viewport.top) * zoom);
      set_counts(column, row) += bits(x, y);
      ++pixel_counts(column, row);
    });
    for (size_t i = 0; i < coverage.cells.size(); ++i) {
      if (pixel_counts.cells[i] == 0) continue;
      ASSERT_NEAR(coverage.cells[i], 255 * set_counts.cells[i] / pixel_counts.cells[i], 0.51) << zoom << ", " << i;
    }
    EXPECT_EQ(coverage.cells.back(), 0);
  }
}

TEST_P(Primitives, OperatorsAcceptVolumesAndPlaneOperationsRejectThem) {
  const Size size{70, 3, 4};
  Image<uint16_t> volume(get_cpu_backend(), size);
  for_each_pixel({size.width, size.get_row_count()},
                 [&](int x, int row) { volume.get_view()(x, row) = uint16_t(row); });
  volume = volume.transfer_to_backend(get_backend());
  const BitMask last_planes = volume >= size.height;
  EXPECT_EQ(count_set_pixels(last_planes), 3 * size.get_area());
  EXPECT_EQ(count_set_pixels(~last_planes), size.get_area());
  EXPECT_EQ((volume - volume).copy_to_vector(), std::vector<uint16_t>(4 * size.get_area()));
  EXPECT_THROW(last_planes & BitMask::make_zeros(get_backend(), {70, 3}), std::invalid_argument);
  EXPECT_THROW(run_steps(get_backend(), {{volume}, false, {}}, parse_steps({"gaussian"})), std::invalid_argument);
}

TEST_P(Primitives, MagnifiedSamplesUseNearestNeighbour) {
  const Plane plane = draw_uniform_noise({9, 9}, Depth::f32, 1);
  const Plane samples = convert_to_plane(
      get_backend().get_pixel_ops().sample_viewport(upload_plane(plane, Depth::f32), {}, {{12, 8}, 2, 3, 4}));
  EXPECT_TRUE(samples == generate_grid<double>({12, 8}, [&](int x, int y) { return plane(2 + x / 4, 3 + y / 4); }));
}

TEST_P(Primitives, BackendSupportsConcurrentThreads) {
  const MultiChannelImage source_image =
      convert_to_multi_channel_image({draw_blob_plane({300, 200}, Depth::u16, 1)}, Depth::u16);
  const auto compute_labels = [&] {
    return convert_to_label_grid(
        evaluate_step_texts(get_backend(), source_image, {"gaussian", "auto", "watershed"}).mask.make_label_image());
  };
  const LabelGrid expected = compute_labels();
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int thread = 0; thread < 4; ++thread) {
    threads.emplace_back([&] {
      for (int iteration = 0; iteration < 5; ++iteration) EXPECT_TRUE(compute_labels() == expected);
    });
  }
}

LIMEN_ON_BOTH_BACKENDS(Primitives);

}  // namespace
}  // namespace limen::test
