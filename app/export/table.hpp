#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "gpu/analysis/measurements.hpp"
#include "gpu/eval/evaluation.hpp"
#include "gpu/recipe/levels.hpp"

namespace limen {

class Evaluator;

enum class TableKind { objects, summary };

/// The command-line option name of each TableKind.
inline constexpr std::array<std::string_view, 2> table_names{"table", "summary"};

constexpr std::string_view get_kind_name(TableKind kind) { return table_names.at(size_t(kind)); }

/// The rows that one plane adds to a CSV file.
struct Table {
  /// One text per row, as indices of `labels`.
  struct TextCells {
    std::vector<std::string> labels;
    std::vector<double> indices;
  };
  /// One string or number shared by all rows, or one per row. NaN is written as an empty cell.
  using Cells = std::variant<std::string, double, std::vector<double>, TextCells>;

  size_t row_count = 0;
  std::vector<std::pair<std::string, Cells>> columns;
  /// MeasurementColumn::length_exponent of the columns that the user named.
  std::map<std::string, double> length_exponents = {};
};

struct TableOptions {
  std::vector<Measure> measures{get_all_measures().begin(), get_all_measures().end()};
  /// Whether the summary includes ranges under threshold perturbation, which costs two more runs from the threshold
  /// step on.
  bool has_sensitivity = false;
  /// Replaces the default margin of the sensitivity.
  std::optional<Perturbation> perturbation = {};
  /// The name and value of each text column that follows `file` and `plane`.
  std::vector<std::pair<std::string, std::string>> text_columns = {};
};

/// The rows of one layer in one kind of table.
struct TableTarget {
  TableKind kind;
  size_t layer_index = 0;
  /// For a file that holds several layers.
  bool has_layer_column = false;
};

/// The rows of one plane of `file`. The layer must have a mask.
Table make_layer_table(Evaluator& evaluator, const Evaluation& evaluation, const std::filesystem::path& file,
                       const TableTarget& target, const TableOptions& options);

}  // namespace limen
