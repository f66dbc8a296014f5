#include <format>

#include "app/batch/merge.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"

namespace limen::cli {

int merge_shards(std::span<const std::filesystem::path> tables, const std::filesystem::path& output, bool overwrite,
                 std::span<const std::string> summary_by) {
  for (const std::string& input :
       batch::merge_tables(tables, output, overwrite ? IfExists::replace : IfExists::fail, summary_by)) {
    print_diagnostic(std::format("{}: failed in its shard, and has no rows", input));
  }
  return exit_success;
}

}  // namespace limen::cli
