#include "app/batch/merge.hpp"

#include <algorithm>
#include <format>
#include <fstream>
#include <list>
#include <ranges>

#include "app/base/placeholders.hpp"
#include "app/base/text.hpp"
#include "app/batch/shard_set.hpp"
#include "app/batch/table_unit.hpp"
#include "app/export/csv_file.hpp"
#include "app/export/csv_rows.hpp"

namespace limen::batch {
namespace {

namespace fs = std::filesystem;

/// Bounds the memory, however many rows an input has.
constexpr size_t max_chunk_bytes = size_t{4} << 20;

/// Reads a shard's rows in order and converts their unit. It holds no file open, since there may be thousands of
/// shards.
class RowReader {
 public:
  RowReader(fs::path path, std::string target_unit) : path_(std::move(path)), target_unit_(std::move(target_unit)) {
    std::ifstream stream(path_);
    read_line(stream, header_);
    const std::string unit = read_table_unit(path_);
    if (unit.empty() || unit == target_unit_) return;
    for (const std::string_view name : split_csv_line(header_)) {
      if (name == "unit") unit_index_ = factors_.size();
      factors_.push_back(get_conversion_factor(name, unit, target_unit_));
    }
  }

  /// Adds the header's columns and the next `row_count` rows to `csv`, a CsvFile or a SummaryPool.
  void copy_rows(size_t row_count, auto& csv) {
    std::ifstream stream(path_);
    stream.seekg(offset_);
    std::string line;
    do {
      std::string chunk = header_ + '\n';
      for (; row_count > 0 && chunk.size() < max_chunk_bytes; --row_count) {
        read_line(stream, line);
        chunk.append(factors_.empty() ? line : convert_row(line)) += '\n';
      }
      csv.add_csv_text(chunk);
    } while (row_count > 0);
  }

  void check_all_rows_are_read() const {
    if (std::error_code ignored; file_size(path_, ignored) != uintmax_t(offset_)) {
      throw FileError(path_, "has more rows than its manifest lists");
    }
  }

 private:
  void read_line(std::istream& stream, std::string& line) {
    if (!std::getline(stream, line)) throw FileError(path_, "has fewer rows than its manifest lists");
    offset_ += std::ssize(line) + 1;
  }

  std::string convert_row(std::string_view line) const {
    std::string row;
    for (const auto& [index, cell, factor] :
         std::views::zip(std::views::iota(size_t{0}), split_csv_line(line), factors_)) {
      if (index > 0) row += ',';
      if (const std::optional<double> number = factor != 1 ? parse_leading_number(cell) : std::nullopt) {
        append_csv_number(row, *number * factor);
      } else {
        row += index == unit_index_ ? target_unit_ : cell;
      }
    }
    return row;
  }

  fs::path path_;
  std::string target_unit_;
  std::string header_;
  std::streamoff offset_ = 0;
  /// One for each column; empty if the table is in the target unit already.
  std::vector<double> factors_;
  size_t unit_index_ = 0;
};

struct ShardInput {
  size_t shard_index;
  const ShardManifest::OwnInput* input;
};

/// Sorts by `list_index` if all shards had the same input list, and otherwise by shard. Both preserve the order within
/// each shard.
std::vector<ShardInput> sort_shard_inputs(std::span<const ShardTable> shards) {
  std::vector<ShardInput> inputs;
  bool has_one_list = true;
  for (size_t index = 0; index < shards.size(); ++index) {
    for (const ShardManifest::OwnInput& input : shards[index].manifest.own_inputs) inputs.push_back({index, &input});
    has_one_list &= shards[index].manifest.list_hash == shards.front().manifest.list_hash;
  }
  if (has_one_list) std::ranges::stable_sort(inputs, {}, [](const ShardInput& item) { return item.input->list_index; });
  return inputs;
}

fs::path expand_merge_output(const fs::path& output, const ShardTable& table, size_t set_count) {
  if (!has_layer_placeholder(output.native())) {
    if (set_count > 1)
      throw Error("the tables hold different layers; put {layer} in --output, or merge each layer separately");
    return output;
  }
  const std::string& layer_name = table.manifest.layer_name;
  if (layer_name.empty())
    throw FileError(table.path, "was written without {layer} in its path; take {layer} out of --output");
  // The name comes from a file and becomes part of a path.
  call_with_path_context(get_manifest_path(table.path), [&] { check_layer_name(layer_name); });
  return expand_placeholders(output.native(), [&](const std::string& placeholder) {
    if (placeholder == "layer") return layer_name;
    throw Error(std::format("--output may hold {{layer}}, not {{{}}}", escape_non_printable(placeholder)));
  });
}

std::optional<SummaryPool> make_summary_pool(std::span<const ShardTable> shards,
                                             std::span<const std::string> summary_by) {
  if (summary_by.empty()) return {};
  if (shards.front().manifest.table_kind != get_kind_name(TableKind::summary))
    throw FileError(shards.front().path, "is a --table, and --summary-by pools only a --summary");
  std::vector<InputFields> inputs;
  for (const ShardTable& shard : shards) {
    for (const ShardManifest::OwnInput& input : shard.manifest.own_inputs) inputs.push_back(input.fields);
  }
  return SummaryPool(resolve_pooling_keys(summary_by, inputs));
}

/// Returns the inputs that failed in their shards.
std::vector<std::string> copy_shard_rows(std::span<const ShardTable> shards, const std::string& unit,
                                         std::optional<SummaryPool> pool, CsvFile& csv) {
  std::vector<RowReader> readers;
  readers.reserve(shards.size());
  for (const ShardTable& shard : shards) {
    if (const std::string own_unit = read_table_unit(shard.path);
        shard.manifest.has_formulas && !own_unit.empty() && own_unit != unit) {
      throw FileError(shard.path, std::format("is in {} and another shard in {}, and derived columns cannot be "
                                              "converted; give every shard the same inputs",
                                              escape_non_printable(own_unit), escape_non_printable(unit)));
    }
    readers.emplace_back(shard.path, unit);
  }
  std::vector<std::string> failed_inputs;
  const std::vector<ShardInput> inputs = sort_shard_inputs(shards);
  for (const auto& [shard_index, input] : inputs) {
    if (pool) pool->start_input(input->fields, input->failed);
    if (input->failed) {
      failed_inputs.push_back(input->path);
    } else if (pool) {
      readers[shard_index].copy_rows(input->row_count, *pool);
    } else {
      readers[shard_index].copy_rows(input->row_count, csv);
    }
  }
  if (failed_inputs.size() == inputs.size())
    throw Error("every input failed in its shard, so there is no row to merge");
  for (const RowReader& reader : readers) reader.check_all_rows_are_read();
  if (pool) csv.add_csv_text(pool->format_pooled_csv());
  return failed_inputs;
}

}  // namespace

std::vector<std::string> merge_tables(std::span<const fs::path> tables, const fs::path& output, IfExists if_exists,
                                      std::span<const std::string> summary_by) {
  const std::vector<std::vector<ShardTable>> sets = read_shard_sets(tables);
  InputFiles protected_files(tables);
  TableUnitSelector unit_selector;
  for (const ShardTable& shard : sets | std::views::join) {
    protected_files.add_path(get_manifest_path(shard.path));
    if (const std::string unit = read_table_unit(shard.path); !unit.empty()) unit_selector.add_unit(unit, shard.path);
  }
  std::vector<fs::path> paths;
  for (const std::vector<ShardTable>& shards : sets) {
    const fs::path& path = paths.emplace_back(expand_merge_output(output, shards.front(), sets.size()));
    protected_files.check_not_overwritten(resolve_output_path(path));
    if (std::error_code ignored; if_exists == IfExists::fail && exists(resolve_output_path(path), ignored)) {
      throw OutputExistsError(path, "exists; add --overwrite to replace it");
    }
  }

  std::list<CsvFile> files;
  std::vector<std::string> failed_inputs;
  for (const auto& [shards, path] : std::views::zip(sets, paths)) {
    std::optional<SummaryPool> pool = make_summary_pool(shards, summary_by);
    create_parent_directories(path);
    // An input fails in all of its layers, so every set gives the same list.
    failed_inputs =
        copy_shard_rows(shards, unit_selector.get_unit(), std::move(pool), files.emplace_back(path, protected_files));
  }
  for (CsvFile& file : files) file.commit_file(if_exists);
  return failed_inputs;
}

}  // namespace limen::batch
