#include "app/batch/summary_pool.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <fstream>
#include <ranges>
#include <sstream>
#include <utility>

#include "app/base/file_error.hpp"
#include "app/export/csv_rows.hpp"
#include "gpu/analysis/region_membership.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/core/name_matching.hpp"

namespace limen::batch {
namespace {

bool is_additive_column(std::string_view name) {
  return name == "objects" || name == "corrections" || name == "foreground_area" || name == "objects_min" ||
         name == "objects_max" || name.ends_with("_pixels") || name.ends_with("_objects");
}

/// For "X`suffix`", the column "X_objects"; otherwise empty.
std::string get_count_column(std::string_view name, std::string_view suffix) {
  return name.ends_with(suffix) ? std::format("{}_objects", name.substr(0, name.size() - suffix.size())) : "";
}

/// The column that weights the values of a mean; empty if `name` is no mean.
std::string get_weight_column(std::string_view name) {
  if (name.ends_with("_fraction") || name == "area_fraction_min" || name == "area_fraction_max") return "valid_pixels";
  return get_count_column(name, "_average");
}

/// Empty if there is no such column.
std::string_view find_cell(std::span<const std::string_view> names, std::span<const std::string_view> cells,
                           std::string_view name) {
  const auto index = size_t(std::ranges::find(names, name) - names.begin());
  return index < std::min(names.size(), cells.size()) ? cells[index] : "";
}

double parse_cell(std::string_view cell) { return parse_number(cell).value_or(NAN); }

std::string format_number_cell(double value) {
  std::string cell;
  append_csv_number(cell, value);
  return cell;
}

std::string format_escaped_cell(std::string_view text) {
  const std::string csv = format_csv({1, {{"", std::string(text)}}});
  return csv.substr(1, csv.size() - 2);
}

using CellsByName = std::map<std::string, std::string>;

/// The rows by their cells before `images`, which identify them.
std::map<CellsByName, CellsByName> read_pooled_rows(std::istream& stream) {
  std::map<CellsByName, CellsByName> rows;
  std::string header;
  std::getline(stream, header);
  for (std::string line; std::getline(stream, line);) {
    CellsByName key;
    CellsByName values;
    for (const auto& [name, cell] : std::views::zip(split_csv_line(header), split_csv_line(line))) {
      (name == "images" || !values.empty() ? values : key).emplace(name, cell);
    }
    rows.emplace(std::move(key), std::move(values));
  }
  return rows;
}

}  // namespace

std::vector<std::string> resolve_pooling_keys(std::span<const std::string> names, std::span<const InputFields> inputs) {
  std::vector<std::string_view> known_names{"all"};
  for (const auto& [name, value] : inputs | std::views::join) {
    if (!std::ranges::contains(known_names, name)) known_names.emplace_back(name);
  }
  std::vector<std::string> keys;
  for (const std::string& name : names) {
    const auto known =
        std::ranges::find(known_names, convert_to_lower_case(trim_whitespace(name)), convert_to_lower_case);
    if (known == known_names.end()) {
      throw Error(std::format("--summary-by: '{}' is not a field of --group; use one of {}", escape_non_printable(name),
                              join_strings(known_names, ", ")));
    }
    if (known == known_names.begin() && names.size() > 1)
      throw Error("--summary-by: 'all' pools every input, so it cannot be combined with a field");
    if (known != known_names.begin() && !std::ranges::contains(keys, *known)) keys.emplace_back(*known);
  }
  return keys;
}

void SummaryPool::start_input(const InputFields& fields, bool has_failed) {
  std::string key_cells;
  for (const std::string& key : keys_) {
    const auto field = std::ranges::find(fields, key, &InputFields::value_type::first);
    key_cells.append(field == fields.end() ? "" : format_escaped_cell(field->second)) += ',';
  }
  for (const auto& [name, value] : fields) {
    if (!std::ranges::contains(field_names_, name)) field_names_.push_back(name);
  }
  const auto [entry, is_new] = pool_indices_.try_emplace(key_cells, pools_.size());
  if (is_new) pools_.push_back({std::move(key_cells)});
  current_pool_index_ = entry->second;
  pools_[current_pool_index_].failed_count += has_failed ? 1 : 0;
  ++input_count_;
}

void SummaryPool::add_csv_text(std::string_view csv, std::string_view layer_name) {
  std::vector<std::string_view> names;
  for (const auto line : csv | std::views::split('\n')) {
    if (line.empty()) continue;
    const std::vector<std::string_view> cells = split_csv_line(std::string_view(line));
    if (names.empty()) {
      names = cells;
    } else {
      add_row(names, cells, layer_name);
    }
  }
}

void SummaryPool::add_row(std::span<const std::string_view> names, std::span<const std::string_view> cells,
                          std::string_view layer_name) {
  const std::string layer =
      layer_name.empty() ? std::string(find_cell(names, cells, "layer")) : format_escaped_cell(layer_name);
  if (!std::ranges::contains(layers_, layer)) layers_.push_back(layer);
  std::string_view region = find_cell(names, cells, "region");
  has_region_column_ |= !region.empty();
  if (region.empty()) region = whole_region_name;

  std::vector<PooledRow>& rows = pools_[current_pool_index_].rows;
  const auto found =
      std::ranges::find_if(rows, [&](const PooledRow& row) { return row.layer == layer && row.region == region; });
  PooledRow& row = found != rows.end() ? *found : rows.emplace_back(PooledRow{layer, std::string(region)});
  row.image_count += std::exchange(row.last_input_number, input_count_) != input_count_ ? 1 : 0;
  ++row.plane_count;
  for (const auto& [name, cell] : std::views::zip(names, cells)) {
    if (name == "plane" || name == "layer" || name == "region" || std::ranges::contains(keys_, name)) continue;
    if (!std::ranges::contains(value_columns_, name)) value_columns_.emplace_back(name);
    // A joined table has empty cells where a row's own table lacked the column.
    if (cell.empty() && is_additive_column(name)) continue;
    ColumnTotal& total = row.totals[std::string(name)];
    total.common_cell = total.row_count == 0 || total.common_cell == cell ? cell : "";
    ++total.row_count;
    const std::string weight_column = get_weight_column(name);
    const double weight = weight_column.empty() ? 1 : parse_cell(find_cell(names, cells, weight_column));
    if (weight != 0) total.sum += weight * parse_cell(cell);
  }
}

double SummaryPool::PooledRow::get_sum(std::string_view column) const {
  const auto total = totals.find(column);
  if (total == totals.end()) return NAN;
  // An image without corrections may lack that column.
  return total->second.row_count == plane_count || column == "corrections" ? total->second.sum : NAN;
}

std::string SummaryPool::PooledRow::format_cell(const std::string& column) const {
  if (is_additive_column(column)) return format_number_cell(get_sum(column));
  if (column == "area_fraction") return format_number_cell(get_sum("foreground_pixels") / get_sum("valid_pixels"));
  if (column == "mean_object_area") return format_number_cell(get_sum("foreground_area") / get_sum("objects"));
  if (const std::string count_column = get_count_column(column, "_percent"); totals.contains(count_column))
    return format_number_cell(100 * get_sum(count_column) / get_sum("objects"));
  if (const std::string weight_column = get_weight_column(column); totals.contains(weight_column))
    return format_number_cell(get_sum(column) / get_sum(weight_column));
  return get_common_cell(column);
}

std::string SummaryPool::PooledRow::get_common_cell(std::string_view column) const {
  const auto total = totals.find(column);
  return total != totals.end() && total->second.row_count == plane_count ? total->second.common_cell : "";
}

std::string SummaryPool::format_pooled_csv() const {
  const bool has_layer_column = std::ranges::any_of(layers_, [](const std::string& layer) { return !layer.empty(); });
  std::vector<std::string> header = keys_;
  if (has_layer_column) header.emplace_back("layer");
  if (has_region_column_) header.emplace_back("region");
  header.insert(header.end(), {"images", "failed_images", "planes"});
  header.append_range(value_columns_);
  std::string csv = join_strings(header, ",") + '\n';

  for (const Pool& pool : pools_) {
    const auto append_row = [&](const PooledRow& row) {
      csv += pool.key_cells;
      if (has_layer_column) csv.append(row.layer) += ',';
      if (has_region_column_) csv.append(row.region) += ',';
      csv += std::format("{},{},{}", row.image_count, pool.failed_count, row.plane_count);
      for (const std::string& column : value_columns_) {
        csv.append(",") +=
            std::ranges::contains(field_names_, column) ? row.get_common_cell(column) : row.format_cell(column);
      }
      csv += '\n';
    };
    std::ranges::for_each(pool.rows, append_row);
    if (!pool.rows.empty() || pool.failed_count == 0) continue;
    for (const std::string& layer : layers_) append_row({layer, std::string(whole_region_name)});
  }
  return csv;
}

bool SummaryPool::includes_existing_rows(const std::filesystem::path& path) const {
  std::ifstream existing_stream(path);
  std::istringstream new_stream(format_pooled_csv());
  std::map<CellsByName, CellsByName> new_rows = read_pooled_rows(new_stream);
  for (auto& [key, old_cells] : read_pooled_rows(existing_stream)) {
    const auto new_row = new_rows.find(key);
    if (new_row == new_rows.end()) return false;
    CellsByName& new_cells = new_row->second;
    if (parse_cell(new_cells["images"]) > parse_cell(old_cells["images"])) continue;
    old_cells["failed_images"] = new_cells["failed_images"];
    if (!std::ranges::includes(new_cells, old_cells)) return false;
  }
  return true;
}

}  // namespace limen::batch
