#pragma once

#include <span>
#include <string>

#include "gpu/recipe/step_order.hpp"

namespace limen {

enum class Language { python, cpp };

/// Generates a function `limen_mask` that takes an image as returned by cv::imread and returns the bit-exact mask of
/// `steps`. `input` is any step result of `steps`. Throws an Error that names whatever OpenCV cannot reproduce exactly.
std::string generate_opencv_code(Language language, std::span<const Step> steps, const StepResult& input);

}  // namespace limen
