#include "app/export/csv_file.hpp"

#include <algorithm>
#include <format>
#include <fstream>

#include "app/export/csv_rows.hpp"
#include "app/io/stream/byte_stream.hpp"
#include "gpu/core/formatting.hpp"

namespace limen {
namespace {

std::string_view consume_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

/// Reorders the cells of `rows` from the column order `names` to the column order `header`.
std::string reorder_columns(std::string_view rows, std::span<const std::string_view> names,
                            std::span<const std::string> header) {
  std::vector<size_t> source_indices;
  for (const std::string& name : header) source_indices.push_back(std::ranges::find(names, name) - names.begin());
  std::string text;
  while (!rows.empty()) {
    const std::vector<std::string_view> cells = split_csv_line(consume_line(rows));
    for (const size_t source_index : source_indices)
      text.append(source_index < cells.size() ? cells[source_index] : "") += ',';
    text.back() = '\n';
  }
  return text;
}

}  // namespace

CsvFile::CsvFile(const std::filesystem::path& path, const InputFiles& inputs)
    : file_(std::make_unique<OutputFile>(path, inputs)) {}

void CsvFile::run_guarded_write(auto&& write) {
  if (!std::exchange(is_intact_, false))
    throw FileError(file_->get_path(), "is not written, because of the earlier error");
  call_with_path_context(std::filesystem::path(file_->get_path()), write);
  is_intact_ = true;
}

void CsvFile::add_entry(const Table& table) { add_csv_text(format_csv(table)); }

void CsvFile::add_csv_text(std::string_view csv) {
  run_guarded_write([&] {
    const std::vector<std::string_view> names = split_csv_line(consume_line(csv));
    const size_t known_column_count = header_.size();
    for (const std::string_view name : names) {
      if (!std::ranges::contains(header_, name)) header_.emplace_back(name);
    }
    if (header_.size() > known_column_count) extend_columns(known_column_count);
    std::ranges::equal(names, header_) ? file_->write_bytes(csv)
                                       : file_->write_bytes(reorder_columns(csv, names, header_));
  });
}

bool CsvFile::includes_existing_rows() const {
  std::ifstream existing(file_->get_path());
  std::ifstream temporary_file(file_->get_temporary_path());
  for (std::string expected, line; std::getline(existing, expected);) {
    // A header-only Limen table has no rows to lose, even if its columns differ.
    if (line.empty() && expected.starts_with("file,plane") && existing.peek() == EOF) return true;
    while (std::getline(temporary_file, line) && line != expected) continue;
    if (!temporary_file) return false;
  }
  return true;
}

void CsvFile::commit_file(IfExists if_exists) {
  run_guarded_write([&] { file_->commit_file(if_exists); });
}

void CsvFile::extend_columns(size_t old_column_count) {
  const std::string header = std::format("{}\n", join_strings(header_, ","));
  if (old_column_count == 0) return file_->write_bytes(header);

  const std::unique_ptr<OutputFile> old_file = std::exchange(file_, std::make_unique<OutputFile>(file_->get_path()));
  file_->write_bytes(header);
  const InputFile temporary_file(old_file->get_temporary_path());
  FileStream stream(temporary_file);
  while (stream.read_byte() != '\n') continue;
  while (!stream.peek_bytes().empty()) {
    std::string text;
    for (const uint8_t byte : stream.consume_bytes()) {
      if (byte == '\n') text.append(header_.size() - old_column_count, ',');
      text += char(byte);
    }
    file_->write_bytes(text);
  }
}

}  // namespace limen
