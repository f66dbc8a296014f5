#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "app/export/export.hpp"
#include "gpu/eval/evaluator.hpp"
#include "gpu/recipe/levels.hpp"

namespace limen::gui {

/// An entry of the Save menu.
struct SaveKind {
  /// `pixels` is a file for each image and layer, which may also hold outlines.
  enum class Content { pixels, objects, summary, recipe };

  /// Also the suffix of the suggested file name.
  std::string_view id;
  std::string_view title;
  std::string_view help;
  /// For a single plane.
  std::string_view extension;
  Content content = Content::pixels;
  OutputKind output = OutputKind::image;

  /// A stack of rasters is always TIFF.
  std::string_view get_extension(bool is_stack) const {
    return is_stack && content == Content::pixels && !is_outline_kind(output) ? ".tif" : extension;
  }
  bool is_mask_required() const {
    return content == Content::pixels ? output != OutputKind::image : content != Content::recipe;
  }
};

std::span<const SaveKind> get_save_kinds();
const SaveKind& get_save_kind(std::string_view id);

struct SaveRequest {
  SaveKind kind;
  /// Its image is an ImageFile.
  EvaluationRequest evaluation;
  /// Every plane of the file, rather than the evaluation's.
  bool saves_all_planes = false;
  /// Overrides the default perturbation for the summary's sensitivity columns.
  std::optional<Perturbation> perturbation = {};
  /// The layer to save. Without it a table holds all layers, and an image needs a recipe with only one.
  std::optional<size_t> layer_index = {};

  std::string suggest_file_name() const;
};

/// Saves the result of the request, whatever the preview shows, but reuses what `evaluator` has cached for it.
/// `on_progress` is called after each plane, and may throw. Throws Error, and then leaves an existing file unchanged.
void save_output(Evaluator& evaluator, const SaveRequest& request, const std::filesystem::path& path,
                 const InputFiles& inputs, const std::function<void(int saved_count, int plane_count)>& on_progress);

}  // namespace limen::gui
