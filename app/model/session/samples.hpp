#pragma once

#include <array>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "gpu/recipe/step.hpp"

namespace limen::gui {

/// An embedded sample image with a suitable recipe.
struct Sample {
  std::string_view file_name;
  std::string_view title;
  std::string_view caption;
  std::array<std::string_view, 3> step_texts;

  Steps get_steps() const;
  /// Writes the file into `directory` unless it exists, and returns its path. Throws FileError.
  std::filesystem::path extract_file(const std::filesystem::path& directory) const;
};

std::span<const Sample> get_samples();

}  // namespace limen::gui
