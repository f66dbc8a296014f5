#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "gpu/analysis/step_result.hpp"
#include "gpu/analysis/totals.hpp"

namespace limen::batch {

/// One layer of one plane.
struct PlaneResult {
  /// 0-based.
  int plane = 0;
  /// Empty if the recipe has only one layer.
  std::string layer_name;
  /// The file, with the plane and the layer if there are several, for messages.
  std::string location;
  Size size;
  std::optional<double> threshold;
  /// Set only if Request::needs_counts is true and the steps produce a mask.
  std::optional<Totals> counts;
  std::string_view backend;
  std::string note;
};

struct FileResult {
  enum class State { done, resumed, failed, cancelled };

  std::filesystem::path file;
  State state = State::done;
  /// Empty unless `state` is `done`.
  std::vector<PlaneResult> planes = {};
  /// The error if it failed; otherwise a warning, if any.
  std::string message = {};
};

struct BatchProgress {
  size_t file_count = 0;
  /// Includes failed and resumed files.
  size_t finished_count = 0;
  size_t resumed_count = 0;
  size_t failed_count = 0;
  /// The sum of the completed fractions of the files in progress.
  double in_progress = 0;

  double get_fraction() const {
    return file_count > 0 ? (double(finished_count) + in_progress) / double(file_count) : 1;
  }
};

}  // namespace limen::batch
