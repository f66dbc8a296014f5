#pragma once

#include "app/batch/input_headers.hpp"

namespace limen::batch {

inline constexpr std::string_view manifest_extension = ".shard.json";

/// The metadata that `limen merge` needs for a shard's table. It is a sidecar file, so that the table stays plain CSV.
struct ShardManifest {
  struct OwnInput {
    /// Absolute, with symbolic links in the directory resolved.
    std::string path;
    /// See compute_input_id().
    uint64_t id = 0;
    /// Its index among the inputs of all shards.
    size_t list_index = 0;
    size_t row_count = 0;
    bool failed = true;
    /// For pooling, which counts failed inputs too.
    InputFields fields = {};
  };

  /// An input that this shard listed but that is assigned to another shard.
  struct ForeignInput {
    int shard_number = 0;
    uint64_t id = 0;
    /// hash_text() of what OwnInput::path would be.
    uint64_t path_hash = 0;
    bool is_readable = true;
  };

  std::string program_version;
  /// The hash of the recipe and of the options that affect rows.
  uint64_t settings_hash = 0;
  /// Whether the recipe has formulas, whose units the table does not state.
  bool has_formulas = false;
  int shard_number = 1;
  int shard_count = 1;
  /// Equal for shards that listed the same file names in the same order.
  uint64_t list_hash = 0;
  /// In the order of the table's rows.
  std::vector<OwnInput> own_inputs;
  std::vector<ForeignInput> foreign_inputs;

  /// One of table_names.
  std::string table_kind;
  /// Empty if the table holds all layers.
  std::string layer_name;
  /// hash_file() of the table.
  std::string table_hash;
};

/// Identifies an input by its file name and a sample of its content, under any directory or mount point.
uint64_t compute_input_id(const std::filesystem::path& file);

/// Fills the fields that are known before the run. `request` has the inputs of all shards, and `headers` one entry for
/// each.
ShardManifest create_manifest(const Request& request, std::span<const InputHeader> headers);

/// These take the path of the table, and throw FileError.
void write_manifest(const std::filesystem::path& table, const ShardManifest& manifest, const InputFiles& inputs);
ShardManifest read_manifest(const std::filesystem::path& table);
std::filesystem::path get_manifest_path(const std::filesystem::path& table);

}  // namespace limen::batch
