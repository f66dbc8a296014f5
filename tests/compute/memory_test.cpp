#include <format>

#include "tests/compute/scenes.hpp"
#if LIMEN_HAS_CUDA
#include "gpu/cuda/runtime.hpp"
#endif

namespace limen::test {
namespace {

using Memory = BackendTest;

TEST_P(Memory, CacheRespectsBudgetAndRecomputesEvictedResults) {
  const MultiChannelImage source_image =
      convert_to_multi_channel_image({draw_blob_plane({256, 256}, Depth::f32, 1)}, Depth::f32)
          .transfer_to_backend(get_backend());
  constexpr size_t image_bytes = size_t{256} * 256 * sizeof(float);
  std::vector<std::string> steps(8, "gaussian sigma=1");
  steps.emplace_back("auto");
  const size_t initial_bytes = get_backend().get_bytes_in_use();
  const auto image = make_memory_image(source_image);
  Evaluator limited(make_fixed_backend_settings(get_backend(), 2 * image_bytes));
  const Evaluation first = limited.evaluate_plane({image, parse_steps(steps)});
  EXPECT_LT(get_backend().get_bytes_in_use() - initial_bytes, 4 * image_bytes);

  steps[3] = "median";
  const std::vector<StepResult> expected = evaluate_first_layer(get_backend(), {image, parse_steps(steps)});
  const std::vector<StepResult> actual = limited.evaluate_plane({image, parse_steps(steps)}).layers[0].results;
  for (size_t i = 0; i < expected.size(); ++i)
    EXPECT_TRUE(convert_to_plane(actual[i].gray) == convert_to_plane(expected[i].gray)) << i;
  EXPECT_TRUE(convert_to_bit_grid(actual.back().mask.get_bits()) ==
              convert_to_bit_grid(expected.back().mask.get_bits()));
}

LIMEN_ON_BOTH_BACKENDS(Memory);

#if LIMEN_HAS_CUDA
TEST(MemoryOnCuda, PoolDoesNotGrowAfterWarmUp) {
  if (!get_cuda_status().backend) GTEST_SKIP() << get_cuda_status().detail;
  cudaMemPool_t pool = nullptr;
  cuda::check_status(cudaDeviceGetDefaultMemPool(&pool, 0), "get the default memory pool");
  Evaluator evaluator;
  const auto image =
      make_memory_image(convert_to_multi_channel_image({draw_blob_plane({4000, 3000}, Depth::u16, 1)}, Depth::u16));
  Evaluation shown;
  const auto record_reserved_bytes = [&](double offset) {
    std::vector<uint64_t> reserved;
    for (int iteration = 0; iteration < 20; ++iteration) {
      const std::string first = std::format("blobs edge={}", 0.3 + 0.01 * iteration + offset);
      shown = evaluator.evaluate_plane({image, parse_steps({first, "fill-holes", "split", "remove-debris"})});
      shown.layers[0].get_last_result().mask.get_label_map();
      cuda::check_status(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &reserved.emplace_back()),
                         "query the reserved memory");
    }
    return reserved;
  };
  const uint64_t warm_reserved_bytes = record_reserved_bytes(0).back();
  EXPECT_EQ(record_reserved_bytes(0.005), std::vector<uint64_t>(20, warm_reserved_bytes));
}
#endif

}  // namespace
}  // namespace limen::test
