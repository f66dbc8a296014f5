#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "app/batch/summary_pool.hpp"
#include "app/export/export.hpp"
#include "app/export/table.hpp"
#include "app/io/file_group.hpp"

namespace limen::batch {

/// One of `count` disjoint subsets of the inputs.
struct Shard {
  /// 1-based.
  int number = 1;
  int count = 1;
  /// Distinguishes --shard 1/1, whose table can be merged, from no --shard.
  bool is_explicit = false;
};

/// One CSV file.
struct TableFile {
  TableKind kind;
  /// The layer that it holds; empty if it holds all.
  std::string layer_name;
  std::filesystem::path path;
  /// Whether it is a summary pooled by Request::summary_by.
  bool is_pooled = false;
};

struct Request {
  /// The inputs. The first file of a group stands for the group.
  std::vector<std::filesystem::path> files;
  /// A template without an image. Its back end applies to all files.
  EvaluationRequest evaluation = {};
  /// For files that differ from `evaluation`, and from the perturbation in `table_options`.
  std::map<std::filesystem::path, EvaluationRequest> per_file_evaluations = {};
  std::map<std::filesystem::path, std::optional<Perturbation>> per_file_perturbations = {};
  /// The argument of --group, and the group of each of `files` that stands for one.
  std::string group_pattern = {};
  std::map<std::filesystem::path, FileGroup> groups = {};
  /// The argument of --regions; empty without it. Plan adds its shapes to `per_file_evaluations`.
  std::string regions_pattern = {};
  /// Further files that no output may replace.
  std::vector<std::filesystem::path> protected_files = {};

  /// Path patterns; see expand_output_path(). They are relative to `output_directory`, whose braces are text.
  std::map<OutputKind, std::string> images = {};
  std::map<TableKind, std::string> tables = {};
  std::filesystem::path output_directory = {};
  TableOptions table_options = {};
  /// The names of --summary-by. The pooled summary goes to the path pattern `pooled_summary` or, if that is empty,
  /// replaces the summary in `tables`.
  std::vector<std::string> summary_by = {};
  std::string pooled_summary = {};
  /// Whether to fill PlaneResult::counts, which may need a labelling pass that no output needs.
  bool needs_counts = false;

  Shard shard = {};
  bool overwrite = false;
  bool resume = false;

  const EvaluationRequest& get_evaluation(const std::filesystem::path& file) const;
  /// `evaluation` and all of `per_file_evaluations`.
  std::vector<const EvaluationRequest*> list_evaluations() const;
  TableOptions get_table_options(const std::filesystem::path& file) const;
  /// The fields of the input's group, `file` and `folder`.
  InputFields list_input_fields(const std::filesystem::path& file) const;
  /// Without the image and its hash.
  Provenance make_provenance(const std::filesystem::path& file) const;
  /// Reads the headers of one of `files`, or of its group. Throws FileError.
  ImageFile open_input(const std::filesystem::path& file) const;

  /// The 1-based shard that `file` is assigned to. It depends on no other input.
  int get_shard_number(const std::filesystem::path& file) const;
  /// As text, all the settings that decide the rows of `file`.
  std::string format_row_settings(const std::filesystem::path& file) const;
  bool has_outputs() const { return !images.empty() || !tables.empty(); }
  /// Whether the recipe of any file has.
  bool has_several_layers() const;
  /// Whether any table combines all inputs.
  bool has_combined_table() const;

  /// The rows to compute for each plane of `file`.
  std::vector<TableTarget> list_table_targets(const std::filesystem::path& file) const;
  /// The tables that are for all inputs.
  std::vector<TableFile> list_joint_tables() const;
  /// The tables whose paths depend on `file`.
  std::vector<TableFile> list_input_tables(const std::filesystem::path& file) const;
  /// Replaces {name}, {ext}, {folder}, {shard}, {layer} and the fields of the input's group. Throws Error for any other
  /// placeholder.
  std::filesystem::path expand_output_path(std::string_view pattern, const std::filesystem::path& input,
                                           std::string_view layer_name = {}) const;
};

/// Whether a path pattern holds a placeholder other than {shard} and {layer}.
bool has_input_placeholder(std::string_view pattern);
bool has_layer_placeholder(std::string_view pattern);

}  // namespace limen::batch
