#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gpu/core/measure.hpp"

namespace limen {

enum class ColumnRole {
  measure,
  /// A number that names an object, such as its parent. Statistics of it mean nothing.
  identifier,
  child_count,
  child_summary,
  /// The result of a formula.
  derived,
  /// 1 for the objects of a class, otherwise 0.
  membership,
};

/// One measure of every object, in label order.
struct MeasurementColumn {
  /// Such as "area", or "mean_2" for the second channel of a multi-channel image.
  std::string name;
  /// Such as "µm²" or "deg"; empty for ratios and for intensities, which are in file units.
  std::string unit;
  /// NaN where an object has no value, as without a finite pixel on the channel.
  std::vector<double> values;
  ColumnRole role = ColumnRole::measure;
  /// The power of the unit of length in `unit`: 2 for an area, -2 for a density. NaN if the values depend on
  /// the unit in another way, as the logarithm of an area does.
  double length_exponent = 0;
  /// Set if the values are those of a measure, or means or totals of it.
  std::optional<Measure> measure = {};
  /// If not empty, each value is an index of the text that it stands for.
  std::vector<std::string> labels = {};
};

/// Returns the column of this name, which may be LAYER.COLUMN. Throws StepError.
using ColumnLookup = std::function<const MeasurementColumn&(std::string_view name)>;

/// A column that is computed from other columns, once all layers have their objects.
struct ColumnRule {
  std::string name;
  ColumnRole role;
  /// Sets the values, of which there is already one per object, and their unit. Throws StepError.
  std::function<void(MeasurementColumn& column, const ColumnLookup&)> compute_values;
};

/// Such as "µm²" or "µm^-2"; empty if `exponent` is 0.
std::string format_unit_power(const std::string& length_unit, double exponent);

}  // namespace limen
