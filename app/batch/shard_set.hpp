#pragma once

#include "app/batch/shard_manifest.hpp"

namespace limen::batch {

struct ShardTable {
  std::filesystem::path path;
  ShardManifest manifest;
};

/// A set for each layer that has tables of its own, or else one set. A set has a table for each shard of the run, by
/// shard number. Throws Error if a shard is missing, repeated or from another run.
std::vector<std::vector<ShardTable>> read_shard_sets(std::span<const std::filesystem::path> tables);

}  // namespace limen::batch
