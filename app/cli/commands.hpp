#pragma once

#include <filesystem>
#include <span>

#include "app/batch/request.hpp"

// Each command returns its exit status, and throws Error for a usage error found before processing starts.
namespace limen::cli {

inline constexpr int exit_success = 0;
/// Some file could not be read, processed or written.
inline constexpr int exit_failure = 1;
/// The command line is invalid, and nothing was written.
inline constexpr int exit_usage = 2;

/// `request.files` may include directories. `recipe_origin` is set if the recipe was read from an exported image.
int run_recipe(batch::Request request, const std::optional<Provenance>& recipe_origin, bool json);
int merge_shards(std::span<const std::filesystem::path> tables, const std::filesystem::path& output, bool overwrite,
                 std::span<const std::string> summary_by);
int print_info(std::span<const std::filesystem::path> paths, std::string_view group_pattern, bool json);
/// Every step if `id` is empty.
int print_steps(std::string_view id, bool markdown);

}  // namespace limen::cli
