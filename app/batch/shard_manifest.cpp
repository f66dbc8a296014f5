#include "app/batch/shard_manifest.hpp"

#include <format>
#include <nlohmann/json.hpp>
#include <ranges>

#include "app/io/content_hash.hpp"
#include "app/io/stream/input_file.hpp"
#include "gpu/cpu/parallel.hpp"

namespace limen::batch {

// An array, since each shard stores one for nearly every input.
void to_json(nlohmann::json& json, const ShardManifest::ForeignInput& input) {
  json = {input.shard_number, input.id, input.path_hash, input.is_readable};
}

void from_json(const nlohmann::json& json, ShardManifest::ForeignInput& input) {
  input = {json.at(0), json.at(1), json.at(2), json.at(3)};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShardManifest::OwnInput, path, id, list_index, row_count, failed, fields)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShardManifest, program_version, settings_hash, shard_number, shard_count, list_hash,
                                   own_inputs, foreign_inputs, table_kind, table_hash)

uint64_t compute_input_id(const std::filesystem::path& file) try {
  return hash_text(std::format("{}/{}", file.filename().native(), hash_file_sample(file)));
} catch (const FileError&) {
  return hash_text(file.filename().native());
}

ShardManifest create_manifest(const Request& request, std::span<const InputHeader> headers) {
  std::vector<uint64_t> ids(request.files.size());
  cpu::run_chunks(ids.size(), [&](size_t index) { ids[index] = compute_input_id(request.files[index]); });

  ShardManifest manifest;
  manifest.program_version = get_program_version();
  manifest.settings_hash = hash_text(request.format_row_settings({}));
  for (const Step& step : request.evaluation.recipe.layers | std::views::transform(&Layer::steps) | std::views::join)
    manifest.has_formulas |= find_role_field(step, Role::formula).has_value();
  manifest.shard_number = request.shard.number;
  manifest.shard_count = request.shard.count;
  for (size_t index = 0; index < ids.size(); ++index) {
    const std::filesystem::path& file = request.files[index];
    manifest.list_hash = hash_text(std::format("{}/{}", manifest.list_hash, file.filename().native()));
    const int shard_number = request.get_shard_number(file);
    std::error_code ignored;
    std::string path = escape_non_printable(weakly_canonical("." / file.parent_path(), ignored) / file.filename());
    if (shard_number == request.shard.number) {
      manifest.own_inputs.push_back({std::move(path), ids[index], index});
      for (const auto& [name, value] : request.list_input_fields(file))
        manifest.own_inputs.back().fields.emplace_back(name, escape_non_printable(value));
    } else {
      manifest.foreign_inputs.push_back({shard_number, ids[index], hash_text(path), headers[index].is_readable()});
    }
  }
  return manifest;
}

std::filesystem::path get_manifest_path(const std::filesystem::path& table) {
  return table.native() + std::string(manifest_extension);
}

void write_manifest(const std::filesystem::path& table, const ShardManifest& manifest, const InputFiles& inputs) {
  OutputFile file(get_manifest_path(table), inputs);
  nlohmann::json json = manifest;
  if (!manifest.layer_name.empty()) json["layer_name"] = manifest.layer_name;
  if (manifest.has_formulas) json["has_formulas"] = true;
  file.write_bytes(json.dump() + '\n');
  file.commit_file();
}

ShardManifest read_manifest(const std::filesystem::path& table) {
  const std::filesystem::path path = get_manifest_path(table);
  if (std::error_code ignored; !exists(path, ignored)) {
    throw FileError(table, std::format("has no manifest {}, which 'limen run --shard' writes beside each table; copy "
                                       "it here, or run the shard again",
                                       path.filename().native()));
  }
  const std::string text = call_with_path_context(path, [&] { return InputFile(path).read_text(0, SIZE_MAX); });
  try {
    const nlohmann::json json = nlohmann::json::parse(text);
    ShardManifest manifest = json;
    manifest.layer_name = json.value("layer_name", "");
    manifest.has_formulas = json.value("has_formulas", false);
    if (manifest.shard_number >= 1 && manifest.shard_number <= manifest.shard_count) return manifest;
  } catch (const nlohmann::json::exception& error) {
    throw FileError(path, std::format("is not a shard's manifest: {}", error.what()));
  }
  throw FileError(path, "is not a shard's manifest: shard_number is not from 1 to shard_count");
}

}  // namespace limen::batch
