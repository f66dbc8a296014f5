#pragma once

#include <gtest/gtest.h>

#include <string>

#include "gpu/dispatch/backends.hpp"
#include "gpu/eval/evaluator.hpp"
#include "gpu/recipe/step_order.hpp"
#include "tests/compute/grid.hpp"

namespace limen::test {

enum class Depth { u8, u16, f32 };

inline constexpr std::array depths{Depth::u8, Depth::u16, Depth::f32};

/// Invalid pixels become NaN in a float image; otherwise the type's maximum, with the validity bit cleared.
MultiChannelImage convert_to_multi_channel_image(const std::vector<Plane>& channels, Depth depth);
AnyImage convert_to_any_image(const Plane& plane, Depth depth);
BitMask convert_to_bit_mask(const BitGrid& bits);

Plane convert_to_plane(const AnyImage& image, const BitMask& valid = {});
Plane convert_to_plane(const GrayImage& gray);
/// Also checks that the padding is clear.
BitGrid convert_to_bit_grid(const BitMask& mask);
LabelGrid convert_to_label_grid(const Image<uint32_t>& labels);

Steps parse_steps(const std::vector<std::string>& steps);
/// Returns the result of the last step.
StepResult evaluate_step_texts(Backend& backend, const MultiChannelImage& source_image,
                               const std::vector<std::string>& steps);
/// Evaluates `steps` on `mask` and returns the result of the last step.
StepResult evaluate_step_texts(Backend& backend, const BitGrid& mask, std::vector<std::string> steps);

/// The input and each step's result in the first layer, with a cache of its own.
std::vector<StepResult> evaluate_first_layer(Backend& backend, const EvaluationRequest& request);

/// Returns null if the backend is unavailable.
Backend* find_backend(const std::string& name);

/// Runs a test once per backend, and skips CUDA if it is unavailable.
class BackendTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;
  static Backend& get_backend() { return *find_backend(GetParam()); }
};

#define LIMEN_ON_BOTH_BACKENDS(suite) \
  INSTANTIATE_TEST_SUITE_P(On, suite, testing::Values("cpu", "cuda"), [](const auto& test) { return test.param; })

}  // namespace limen::test
