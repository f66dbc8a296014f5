// nvcc's host compiler is an older GCC with an older standard library, in C++20. Objects of both compilers exchange
// values and share inline functions, so every type that both define must have one layout.

#include <gmock/gmock.h>

#include "tests/layout/type_layouts.hpp"

namespace limen::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Key;
using testing::StartsWith;

/// The types that both sides define, each with the layouts of both.
TypeLayouts merge_common_types(const TypeLayouts& left, const TypeLayouts& right) {
  TypeLayouts common;
  for (const auto& [name, layouts] : left) {
    if (!right.contains(name)) continue;
    common[name] = layouts;
    common[name].insert(right.at(name).begin(), right.at(name).end());
  }
  return common;
}

TypeLayouts select_mismatches(TypeLayouts types) {
  std::erase_if(types, [](const auto& type) { return type.second.size() == 1; });
  return types;
}

TEST(TypeLayout, AgreesBetweenCudaAndCxxObjects) {
  const TypeLayouts common = merge_common_types(
      read_type_layouts({LIMEN_CUDA_PATH, LIMEN_CUDA_DRIVER_PATH}),
      read_type_layouts({LIMEN_CORE_PATH, LIMEN_OPS_PATH, LIMEN_ANALYSIS_PATH, LIMEN_FILTERS_PATH, LIMEN_RECIPE_PATH}));
  EXPECT_THAT(select_mismatches(common), IsEmpty());
  RecordProperty("compared_type_count", int(common.size()));

  // A compiler that spelled names differently would leave nothing to compare.
  for (const char* name : {"limen::AnyImage", "limen::BitMask", "limen::LabelMap", "limen::Sauvola", "limen::Backend",
                           "limen::Image<float>", "std::span<", "std::variant<", "std::optional<", "std::vector<"}) {
    EXPECT_THAT(common, Contains(Key(StartsWith(name))));
  }
}

TEST(TypeLayout, ReportsReorderedMembers) {
  const TypeLayouts common =
      merge_common_types(read_type_layouts({LAYOUT_MISMATCH_CUDA_PATH}), read_type_layouts({LAYOUT_MISMATCH_CXX_PATH}));
  EXPECT_THAT(common, Contains(Key("limen::test::Identical")));
  EXPECT_THAT(select_mismatches(common), ElementsAre(Key("limen::test::Enclosing"), Key("limen::test::Reordered")));
}

}  // namespace
}  // namespace limen::test
