#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <string_view>

/// The argument `avx2` or `baseline` disables the newer SIMD instruction sets.
int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (argc > 1) {
    const int64_t avx512 = HWY_AVX2 - 1;  // Newer targets have lower bits.
    hwy::DisableTargets(std::string_view(argv[1]) == "avx2" ? avx512 : avx512 | HWY_AVX2);
  }
  return RUN_ALL_TESTS();
}
