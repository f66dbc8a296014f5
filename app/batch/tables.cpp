#include "app/batch/tables.hpp"

#include <algorithm>
#include <cstring>
#include <format>

#include "app/batch/table_unit.hpp"
#include "app/export/csv_rows.hpp"
#include "app/io/content_hash.hpp"

namespace limen::batch {
namespace {

/// The header and some rows of one table.
constexpr uint32_t rows_tag = 1;
/// An input's fingerprint, and then its chunks.
constexpr uint32_t finished_tag = 2;

/// Bounds the text in memory, however many objects a plane has.
constexpr size_t max_chunk_rows = size_t{1} << 14;

/// Hashes everything that can affect the rows of `file`.
uint64_t compute_fingerprint(const Plan& plan, const std::filesystem::path& file, std::string_view content_hash) {
  const Request& request = plan.get_request();
  std::string text = std::format("{}\n{} {} {}\n{}", file.native(), content_hash, get_program_version(),
                                 plan.get_table_unit(), request.format_row_settings(file));
  for (const auto& [kind, pattern] : request.tables) text += std::format("{} {}\n", get_kind_name(kind), pattern);
  return hash_text(text);
}

/// A hidden file in the first table's directory, or in its nearest ancestor that depends on no input or layer.
std::string make_journal_pattern(const Request& request) {
  std::filesystem::path directory = request.tables.begin()->second;
  std::string table;
  do {
    table = std::format("{}/{}", directory.filename().native(), table);
    directory = directory.parent_path();
  } while (has_input_placeholder(directory.native()) || has_layer_placeholder(directory.native()));
  table += std::format("{}/{}", request.shard.number, request.shard.count);
  return directory / std::format(".limen-{:016x}.journal", hash_text(table));
}

bool contains_layer(const TableFile& table, const Recipe& recipe, size_t layer_index) {
  return table.layer_name.empty() || table.layer_name == recipe.layers[layer_index].name;
}

/// For a shard without rows. The columns depend on the recipe and the image, so it computes a plane of `file`.
void add_computed_header(const Request& request, const TableFile& table, const std::filesystem::path& file,
                         CsvFile& csv) {
  ExportRequest export_request{.provenance = request.make_provenance(file),
                               .tables = request.list_table_targets(file),
                               .table_options = request.get_table_options(file)};
  EvaluationRequest& evaluation = export_request.provenance.request;
  evaluation.plane = evaluation.plane.value_or(0);
  evaluation.backend = BackendChoice::cpu;
  std::erase_if(export_request.tables, [&](const TableTarget& target) {
    return target.kind != table.kind || !contains_layer(table, evaluation.recipe, target.layer_index);
  });
  std::vector<std::string> headers;
  try {
    evaluation.image = std::make_shared<const ImageFile>(request.open_input(file));
    Evaluator evaluator;
    const auto add_header = [&](const TableTarget&, const Table& rows) { headers.push_back(format_csv(rows, 0, 0)); };
    export_planes(evaluator, export_request, {}, {.on_table = add_header});
  } catch (const std::exception&) {
    headers = {"file,plane\n"};
  }
  for (const std::string& header : headers) csv.add_csv_text(header);
}

/// Throws Error unless the request's summary can be pooled as it asks.
std::vector<std::string> check_pooling_keys(const Request& request) {
  if (request.summary_by.empty()) return {};
  if (!request.tables.contains(TableKind::summary))
    throw Error("--summary-by needs --summary PATH or --pooled-summary PATH");
  if (has_input_placeholder(request.tables.at(TableKind::summary)) || has_input_placeholder(request.pooled_summary))
    throw Error("--summary-by pools several inputs, so the summaries' paths may hold no placeholder but {layer}");
  if (request.shard.count > 1 || request.shard.is_explicit) {
    throw Error(
        "--summary-by cannot pool in a shard, which has only some of the inputs; write a --summary in each "
        "shard, and give --summary-by to 'limen merge'");
  }
  if (request.files.empty()) return {};
  std::vector<InputFields> inputs;
  inputs.reserve(request.files.size());
  for (const std::filesystem::path& file : request.files) inputs.push_back(request.list_input_fields(file));
  return resolve_pooling_keys(request.summary_by, inputs);
}

}  // namespace

TableWriter::TableWriter(const Plan& plan)
    : plan_(plan),
      request_(plan.get_request()),
      pooling_keys_(check_pooling_keys(request_)),
      finished_records_(request_.files.size()) {
  // Without inputs, the journal of an interrupted run must stay as it is.
  if (request_.tables.empty() || request_.files.empty()) return;
  for (const TableFile& table : request_.list_joint_tables()) {
    plan.prepare_output_path(table.path);
    const OutputFile write_probe(table.path, plan.get_inputs());
  }
  const auto index_record = [this](Journal::Offset offset, uint32_t tag, std::string_view record) {
    uint64_t fingerprint = 0;
    if (tag != finished_tag || record.size() < sizeof fingerprint) return;
    std::memcpy(&fingerprint, record.data(), sizeof fingerprint);
    previous_records_[fingerprint] = offset;
  };
  const std::filesystem::path journal = request_.expand_output_path(make_journal_pattern(request_), {});
  create_parent_directories(journal);
  journal_.emplace(journal, request_.resume ? Journal::Visitor(index_record) : nullptr);
}

void TableWriter::commit_tables() {
  const bool has_rows = std::ranges::any_of(finished_records_, [](const auto& record) { return record.has_value(); });
  for (const TableFile& table : request_.list_joint_tables()) {
    // A shard without rows still writes its header, so that merging can distinguish it from a shard that never ran. If
    // its inputs failed, an existing table is preserved.
    std::error_code ignored;
    const bool writes_header =
        plan_.get_manifest() && plan_.get_readable_input() && (request_.files.empty() || !exists(table.path, ignored));
    if (has_rows || writes_header) table.is_pooled ? write_pooled_summary(table) : write_combined_table(table);
  }
  // If every input failed, as on a disk that is not mounted, a later run can still use the earlier rows.
  if (has_rows || previous_records_.empty()) discard_journal();
}

void TableWriter::discard_journal() {
  if (journal_) journal_->clear_records();
}

std::vector<TableWriter::RowChunk> TableWriter::read_chunks(Journal::Offset finished_record) const {
  const std::string bytes = journal_->read_record(finished_record).substr(sizeof(uint64_t));
  std::vector<RowChunk> chunks(bytes.size() / sizeof(RowChunk));
  std::copy_n(bytes.data(), chunks.size() * sizeof(RowChunk), reinterpret_cast<char*>(chunks.data()));
  return chunks;
}

std::optional<size_t> TableWriter::copy_rows(const std::filesystem::path& input, std::span<const RowChunk> chunks,
                                             const TableFile& table, CsvFile& csv) const {
  const Recipe& recipe = request_.get_evaluation(input).recipe;
  std::optional<size_t> row_count;
  for (const RowChunk& chunk : chunks) {
    if (chunk.table_kind != uint32_t(table.kind) || !contains_layer(table, recipe, chunk.layer_index)) continue;
    const std::string text = journal_->read_record(chunk.offset);
    csv.add_csv_text(text);
    row_count = row_count.value_or(0) + (plan_.get_manifest() ? std::ranges::count(text, '\n') - 1 : 0);
  }
  return row_count;
}

void TableWriter::write_combined_table(const TableFile& table) const {
  const std::filesystem::path& path = table.path;
  plan_.prepare_output_path(path);
  std::optional<ShardManifest> manifest = plan_.get_manifest();
  CsvFile csv(path, plan_.get_inputs());
  bool has_header = false;
  for (size_t index = 0; index < finished_records_.size(); ++index) {
    if (!finished_records_[index]) continue;
    const std::optional<size_t> row_count =
        copy_rows(request_.files[index], read_chunks(*finished_records_[index]), table, csv);
    has_header |= row_count.has_value();
    if (!manifest) continue;
    manifest->own_inputs[index].row_count = row_count.value_or(0);
    manifest->own_inputs[index].failed = false;
  }
  // Every input that has this layer failed.
  if (!has_header && !manifest) return;
  if (!has_header) add_computed_header(request_, table, *plan_.get_readable_input(), csv);
  commit_table(csv, path);
  if (manifest) {
    manifest->table_kind = get_kind_name(table.kind);
    manifest->layer_name = escape_non_printable(table.layer_name);
    manifest->table_hash = hash_file(path);
    write_manifest(path, *manifest, plan_.get_inputs());
  }
  // The journal, which is the only other copy of the rows, is discarded next.
  sync_parent_directory(path);
}

void TableWriter::write_pooled_summary(const TableFile& table) const {
  const bool has_layer_column = table.layer_name.empty() && request_.has_several_layers();
  SummaryPool pool(pooling_keys_);
  for (size_t index = 0; index < finished_records_.size(); ++index) {
    const std::filesystem::path& file = request_.files[index];
    pool.start_input(request_.list_input_fields(file), !finished_records_[index]);
    if (!finished_records_[index]) continue;
    const Recipe& recipe = request_.get_evaluation(file).recipe;
    for (const RowChunk& chunk : read_chunks(*finished_records_[index])) {
      if (chunk.table_kind != uint32_t(table.kind) || !contains_layer(table, recipe, chunk.layer_index)) continue;
      pool.add_csv_text(journal_->read_record(chunk.offset),
                        has_layer_column ? recipe.layers[chunk.layer_index].name : "");
    }
  }
  plan_.prepare_output_path(table.path);
  CsvFile csv(table.path, plan_.get_inputs());
  csv.add_csv_text(pool.format_pooled_csv());
  commit_table(csv, table.path, &pool);
  sync_parent_directory(table.path);
}

void TableWriter::commit_table(CsvFile& csv, const std::filesystem::path& path, const SummaryPool* pool) const {
  std::error_code ignored;
  const bool extends_existing = !request_.overwrite && request_.resume && exists(path, ignored);
  if (extends_existing && !(pool ? pool->includes_existing_rows(path) : csv.includes_existing_rows())) {
    throw OutputExistsError(
        path, "exists, and holds rows that this run did not make, or other columns; add --overwrite to replace it");
  }
  csv.commit_file(request_.overwrite || extends_existing ? IfExists::replace : IfExists::fail);
}

TableWriter::InputRows::InputRows(TableWriter& tables, size_t index, std::string_view content_hash)
    : tables_(tables), index_(index), file_(tables.request_.files[index]) {
  if (tables_.journal_) fingerprint_ = compute_fingerprint(tables_.plan_, file_, content_hash);
}

bool TableWriter::InputRows::restore_rows() {
  if (!tables_.journal_) return true;
  const auto record = tables_.previous_records_.find(fingerprint_);
  if (record == tables_.previous_records_.end()) return false;
  chunks_ = tables_.read_chunks(record->second);
  // A CSV file records no provenance, so an existing one may be stale.
  write_per_input_tables();
  tables_.finished_records_[index_] = record->second;
  return true;
}

void TableWriter::InputRows::add_plane_rows(const TableTarget& target, Table table) {
  const auto unit_column = std::ranges::find(table.columns, "unit", &decltype(table.columns)::value_type::first);
  const std::string unit = std::get<std::string>(unit_column->second);
  if (input_unit_.empty()) input_unit_ = unit;
  const std::string& combined_unit = tables_.plan_.get_table_unit();
  const bool is_per_input = has_input_placeholder(tables_.request_.tables.at(target.kind));
  convert_table_unit(table, unit, is_per_input || combined_unit.empty() ? input_unit_ : combined_unit);
  // A plane without rows still contributes its columns.
  for (size_t first_row = 0; first_row < std::max<size_t>(table.row_count, 1); first_row += max_chunk_rows) {
    const std::string text = format_csv(table, first_row, std::min(max_chunk_rows, table.row_count - first_row));
    chunks_.push_back(
        {uint32_t(target.kind), uint32_t(target.layer_index), tables_.journal_->append_record(rows_tag, text)});
  }
}

void TableWriter::InputRows::commit_rows() {
  if (!tables_.journal_) return;
  write_per_input_tables();
  std::string record(reinterpret_cast<const char*>(&fingerprint_), sizeof fingerprint_);
  record.append(reinterpret_cast<const char*>(chunks_.data()), chunks_.size() * sizeof(RowChunk));
  tables_.finished_records_[index_] = tables_.journal_->append_record(finished_tag, record);
}

void TableWriter::InputRows::write_per_input_tables() const {
  for (const TableFile& table : tables_.request_.list_input_tables(file_)) {
    tables_.plan_.prepare_output_path(table.path);
    CsvFile csv(table.path, tables_.plan_.get_inputs());
    tables_.copy_rows(file_, chunks_, table, csv);
    tables_.commit_table(csv, table.path);
  }
}

}  // namespace limen::batch
