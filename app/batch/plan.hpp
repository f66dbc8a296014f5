#pragma once

#include "app/batch/request.hpp"
#include "app/batch/shard_manifest.hpp"
#include "app/export/export_loop.hpp"

namespace limen::batch {

using limen::OutputExistsError;

/// A request that is validated as far as possible without decoding an input, and restricted to its shard's files.
class Plan {
 public:
  /// Throws Error, and writes nothing.
  explicit Plan(Request request);

  const Request& get_request() const { return request_; }
  /// The inputs of all shards.
  const InputFiles& get_inputs() const { return inputs_; }

  /// About the inputs that were skipped, and the shapes that are no regions.
  const std::vector<std::string>& get_notes() const { return notes_; }
  /// Throws Error if the regions of `input` could not be read.
  void check_regions(const std::filesystem::path& input) const;

  /// Each kind of image for each layer.
  std::vector<ImageTarget> list_image_targets(const std::filesystem::path& input) const;
  /// Creates the directory of an output. Throws FileError, also if a file has appeared at `path` since the checks.
  void prepare_output_path(const std::filesystem::path& path) const;
  /// Whether the image may be replaced now. Throws OutputExistsError for a file that may not.
  IfExists get_replace_policy(const ImageTarget& image, const std::filesystem::path& input) const;
  /// Whether there are outputs, and each image of `provenance` exists and was made from the same content, with the same
  /// settings and by this version.
  bool has_current_images(const Provenance& provenance) const;

  /// The unit of the combined tables; empty if no input determines it.
  const std::string& get_table_unit() const { return table_unit_; }
  /// For a shard with combined tables: their manifest, without row counts.
  const std::optional<ShardManifest>& get_manifest() const { return manifest_; }
  /// If there is a manifest: the first input, of any shard, that can be opened.
  const std::optional<std::filesystem::path>& get_readable_input() const { return readable_input_; }

 private:
  struct PlannedOutput;

  void visit_planned_outputs(const std::function<void(const PlannedOutput&)>& visit) const;
  void exclude_label_files();
  void add_regions();
  void exclude_previous_outputs();
  void check_steps() const;
  void check_outputs_are_distinct() const;
  void check_shard_tables() const;
  void check_shard_inputs_are_stable() const;
  void check_overwrite_conflicts() const;
  void inspect_inputs();
  /// Whether `image` was made from `input` with these settings, whatever the input's content and the version were.
  bool has_same_provenance(const ImageTarget& image, const std::filesystem::path& input) const;

  Request request_;
  InputFiles inputs_;
  std::vector<std::string> notes_;
  std::map<std::filesystem::path, std::string> region_errors_;
  std::string table_unit_;
  std::optional<ShardManifest> manifest_;
  std::optional<std::filesystem::path> readable_input_;
};

}  // namespace limen::batch
