#include <random>
#include <vector>

#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/operators.hpp"
#include "tests/compute/support.hpp"

namespace limen::test {
namespace {

constexpr Size random_image_size{131, 37};

Image<uint16_t> make_random_image() {
  std::mt19937 random(5);
  auto image = Image<uint16_t>::make_zeros(get_cpu_backend(), random_image_size);
  for (int y = 0; y < random_image_size.height; ++y) {
    for (int x = 0; x < random_image_size.width; ++x) image.get_view()(x, y) = uint16_t(random() % 1000);
  }
  return image;
}

using Picking = BackendTest;

TEST_P(Picking, SampleReturnsFirstLabelInCell) {
  const Mask mask(AnyImage(make_random_image().transfer_to_backend(get_backend())) > 750);
  const Image<uint32_t> labels = mask.make_label_image().transfer_to_backend(get_cpu_backend());
  for (const int side : {1, 2, 8}) {
    const Viewport viewport{{150, 50}, -3, -2, 1.0 / side};
    const Image<uint32_t> samples = get_backend()
                                        .get_object_ops()
                                        .sample_labels(mask.get_label_map(), viewport)
                                        .transfer_to_backend(get_cpu_backend());
    for (int row = 0; row < viewport.samples.height; ++row) {
      for (int column = 0; column < viewport.samples.width; ++column) {
        uint32_t first = 0;
        for (int i = 0; i < side * side && first == 0; ++i) {
          const int x = column * side - 3 + i % side;
          const int y = row * side - 2 + i / side;
          if (random_image_size.contains_point(x, y)) first = labels.get_view()(x, y);
        }
        ASSERT_EQ(samples.get_view()(column, row), first) << side << " " << column << " " << row;
      }
    }
  }
}

TEST_P(Picking, GatherReadsPixelsAtIndices) {
  const Image<uint16_t> image = make_random_image();
  const std::vector<uint32_t> pixel_indices{0, uint32_t(36 * random_image_size.get_pitch() + 130), 64, 0};
  std::vector<float> expected;
  expected.reserve(pixel_indices.size());
  for (const uint32_t index : pixel_indices) expected.push_back(image.get_view().data[index]);
  EXPECT_EQ(get_backend()
                .get_pixel_ops()
                .gather_pixels(image.transfer_to_backend(get_backend()), {get_backend(), pixel_indices})
                .copy_to_vector(),
            expected);
  EXPECT_EQ(get_backend()
                .get_pixel_ops()
                .gather_pixels(image.transfer_to_backend(get_backend()), {get_backend(), 0})
                .get_size(),
            0U);
}

LIMEN_ON_BOTH_BACKENDS(Picking);

}  // namespace
}  // namespace limen::test
