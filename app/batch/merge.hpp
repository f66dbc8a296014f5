#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "app/base/output_file.hpp"

namespace limen::batch {

/// Joins the tables of all shards of a run by column name, in one unit and in the order of the inputs. Tables of
/// several layers need {layer} in `output`. Returns the inputs that failed in their shards and so have no rows. Throws
/// Error, and writes nothing, if a shard is missing, repeated or from another run. `summary_by` pools summaries.
std::vector<std::string> merge_tables(std::span<const std::filesystem::path> tables,
                                      const std::filesystem::path& output, IfExists if_exists,
                                      std::span<const std::string> summary_by = {});

}  // namespace limen::batch
