#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>

#include "app/batch/request.hpp"
#include "app/model/session/saving.hpp"

namespace limen::gui {

/// The `SaveKind::id` of each output to export.
using ExportChoice = std::set<std::string_view>;

struct ExportJob {
  /// Its image is an ImageFile.
  EvaluationRequest evaluation;
  /// Overrides the default perturbation for the summary's sensitivity columns.
  std::optional<Perturbation> perturbation = {};
};

/// Builds a request that writes the outputs in `choice` for every plane of each job's file into `output_directory`. All
/// files share one table of each kind. Groups with fields, and stacks, get a pooled summary beside the summary.
batch::Request make_export_request(std::span<const ExportJob> jobs, const ExportChoice& choice,
                                   std::filesystem::path output_directory);

/// Returns the first of "results", "results-2", "results-3", ... that does not exist in `parent`.
std::string find_unused_directory_name(const std::filesystem::path& parent);

/// Returns the `limen run` command that saves the mask of the job's plane, or its filtered image if there is no
/// threshold.
std::string format_run_command(const EvaluationRequest& evaluation);
/// Returns the command equivalent to make_export_request(), or one command per file if the jobs' options differ.
std::string format_run_command(std::span<const ExportJob> jobs, const ExportChoice& choice);

}  // namespace limen::gui
