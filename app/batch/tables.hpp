#pragma once

#include <unordered_map>

#include "app/batch/journal.hpp"
#include "app/batch/plan.hpp"
#include "app/export/csv_file.hpp"

namespace limen::batch {

/// Writes a batch's CSV files. Rows are appended to a journal as inputs finish, in any order and from any thread, and
/// are sorted into input order at the end. They therefore use no memory, and a resumed run can reuse them. Throws
/// FileError.
class TableWriter {
  /// A journal record that holds a header and rows of one table.
  struct RowChunk {
    uint32_t table_kind;
    /// In the recipe of the chunk's input.
    uint32_t layer_index;
    Journal::Offset offset;
  };

 public:
  /// The rows of one input. They are ignored unless commit_rows() is called.
  class InputRows {
   public:
    /// `content_hash` is that of the input.
    InputRows(TableWriter& tables, size_t index, std::string_view content_hash);

    /// Reuses the rows of a previous run with the same content and settings. Returns false if the rows must be
    /// computed.
    bool restore_rows();
    void add_plane_rows(const TableTarget& target, Table table);
    /// Forgets the rows added so far.
    void clear_rows() { chunks_.clear(); }
    void commit_rows();

   private:
    void write_per_input_tables() const;

    TableWriter& tables_;
    size_t index_;
    const std::filesystem::path& file_;
    uint64_t fingerprint_ = 0;
    /// The unit of the first plane, used by per-input tables.
    std::string input_unit_;
    std::vector<RowChunk> chunks_;
  };

  /// Throws for an unwritable table path, so that the batch fails before processing any input.
  explicit TableWriter(const Plan& plan);

  /// Writes the combined tables, unless no input succeeded, and then discards the journal.
  void commit_tables();
  void discard_journal();

 private:
  std::vector<RowChunk> read_chunks(Journal::Offset finished_record) const;
  /// Adds to `csv` those of the chunks of `input` that belong to `table`. Returns their number of rows, or std::nullopt
  /// if none does.
  std::optional<size_t> copy_rows(const std::filesystem::path& input, std::span<const RowChunk> chunks,
                                  const TableFile& table, CsvFile& csv) const;
  void write_combined_table(const TableFile& table) const;
  void write_pooled_summary(const TableFile& table) const;
  /// `pool` is the source of the rows of a pooled summary.
  void commit_table(CsvFile& csv, const std::filesystem::path& path, const SummaryPool* pool = nullptr) const;

  const Plan& plan_;
  const Request& request_;
  std::vector<std::string> pooling_keys_;
  /// The journal offsets of inputs that previous runs finished, by fingerprint.
  std::unordered_map<uint64_t, Journal::Offset> previous_records_;
  /// The journal offset of each finished input's record, by input index.
  std::vector<std::optional<Journal::Offset>> finished_records_;
  /// Empty if there are no tables or no inputs.
  std::optional<Journal> journal_;
};

}  // namespace limen::batch
