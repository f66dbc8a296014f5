#include "app/batch/shard_set.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "app/io/content_hash.hpp"
#include "gpu/core/formatting.hpp"

namespace limen::batch {
namespace {

namespace fs = std::filesystem;

ShardTable read_shard_table(const fs::path& path) {
  const std::string table_hash = hash_file(path);
  ShardTable table{path, read_manifest(path)};
  if (table.manifest.table_hash != table_hash) {
    throw FileError(path, "does not match its manifest, so it was edited or is from another run; run its shard again");
  }
  return table;
}

void check_same_run(const ShardTable& table, const ShardTable& reference) {
  const auto check_equal = [&](auto member, std::string_view difference) {
    if (table.manifest.*member == reference.manifest.*member) return;
    throw FileError(table.path, std::format("is from another run than {}: {}", reference.path.native(), difference));
  };
  check_equal(&ShardManifest::table_kind, "one is a --table and the other a --summary");
  check_equal(&ShardManifest::shard_count, "the shard counts differ");
  check_equal(&ShardManifest::program_version, "the versions of Limen differ");
  check_equal(&ShardManifest::settings_hash, "the recipes or options differ");
}

/// `tables` are sorted by shard number.
void check_each_shard_once(std::span<const ShardTable> tables) {
  const auto get_number = [](const ShardTable& table) { return table.manifest.shard_number; };
  const int shard_count = tables.front().manifest.shard_count;
  if (const auto repeated = std::ranges::adjacent_find(tables, {}, get_number); repeated != tables.end()) {
    throw Error(std::format("shard {}/{} is repeated, in {} and {}", get_number(*repeated), shard_count,
                            escape_non_printable(repeated[0].path), escape_non_printable(repeated[1].path)));
  }
  if (std::ssize(tables) == shard_count) return;
  constexpr size_t max_listed_count = 20;
  const size_t missing_count = size_t(shard_count) - tables.size();
  std::vector<std::string> missing;
  for (int number = 1; missing.size() < std::min(missing_count, max_listed_count); ++number) {
    if (std::ranges::binary_search(tables, number, {}, get_number)) continue;
    missing.push_back(std::format("{}/{}", number, shard_count));
  }
  if (missing.size() < missing_count) missing.emplace_back("...");
  throw Error(std::format("{} {} {} missing; give the tables of all {} shards", missing_count > 1 ? "shards" : "shard",
                          join_strings(missing, ", "), missing_count > 1 ? "are" : "is", shard_count));
}

/// Every input that any shard listed must have been processed by the shard that it is assigned to.
void check_inputs_are_covered(std::span<const ShardTable> tables) {
  std::unordered_set<uint64_t> processed_ids;
  std::unordered_map<uint64_t, const ShardManifest::OwnInput*> inputs_by_path_hash;
  for (const ShardTable& table : tables) {
    for (const ShardManifest::OwnInput& input : table.manifest.own_inputs) {
      processed_ids.insert(input.id);
      inputs_by_path_hash.emplace(hash_text(input.path), &input);
    }
  }
  for (const ShardTable& table : tables) {
    for (const ShardManifest::ForeignInput& input : table.manifest.foreign_inputs) {
      if (processed_ids.contains(input.id)) continue;
      const auto found = inputs_by_path_hash.find(input.path_hash);
      // A damaged file may be deleted between shards, since it would have had no rows.
      if (found == inputs_by_path_hash.end() && !input.is_readable) continue;
      // After an input is replaced, only its own shard has to run again.
      if (found != inputs_by_path_hash.end() && compute_input_id(found->second->path) == found->second->id) continue;
      throw FileError(
          table.path,
          std::format("is from another run than shard {0}/{1}: it saw {2}, which that shard did not "
                      "process; run the shard that is out of date again, with --resume --overwrite",
                      input.shard_number, table.manifest.shard_count,
                      found == inputs_by_path_hash.end() ? "an input" : "another version of " + found->second->path));
    }
  }
}

}  // namespace

std::vector<std::vector<ShardTable>> read_shard_sets(std::span<const fs::path> tables) {
  std::map<std::string, std::vector<ShardTable>> sets_by_layer;
  for (const fs::path& path : tables) {
    // A wildcard may match the manifests too.
    if (path.native().ends_with(manifest_extension)) continue;
    ShardTable table = read_shard_table(path);
    if (!sets_by_layer.empty()) check_same_run(table, sets_by_layer.begin()->second.front());
    sets_by_layer[table.manifest.layer_name].push_back(std::move(table));
  }
  if (sets_by_layer.empty()) throw Error("no table is given; name the shards' CSV files");
  std::vector<std::vector<ShardTable>> sets;
  for (auto& [layer_name, shards] : sets_by_layer) {
    std::ranges::stable_sort(shards, {}, [](const ShardTable& table) { return table.manifest.shard_number; });
    try {
      check_each_shard_once(shards);
    } catch (const Error& error) {
      if (layer_name.empty()) throw;
      throw Error(std::format("layer '{}': {}", escape_non_printable(layer_name), error.what()));
    }
    check_inputs_are_covered(shards);
    sets.push_back(std::move(shards));
  }
  return sets;
}

}  // namespace limen::batch
