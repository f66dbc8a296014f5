#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpu/recipe/step.hpp"

namespace limen {

/// A type-erased parameter of a step, with its value.
struct Field {
  enum class Type { integer, real, choice, points, text };

  Param param;
  Type type = Type::real;
  /// Whether `value` may be empty, which is written as `param.unset_keyword`.
  bool is_optional = false;
  /// For a choice, the index into `param.choices`.
  std::optional<double> value;
  /// The value of a `points` field.
  Vertices points = {};
  /// Set for a parameter that may be a length or an area, even if its current value has no unit.
  std::optional<Unit> unit = {};
  /// The value of a `text` field.
  std::string text = {};

  /// The value in recipe syntax.
  std::string format_value() const;
  /// The accepted values, such as "1 to 1000" or "bright, dark".
  std::string format_allowed_values() const;
};

std::vector<Field> get_step_fields(const Step& filter);
/// The parameter with exactly this key, if the step has one.
std::optional<Field> find_field_by_key(const Step& filter, std::string_view key);
/// The first parameter with this role, if the step has one.
std::optional<Field> find_role_field(const Step& step, Role role);

/// The value of the parameter with Role::label_file; empty if there is none.
std::string get_label_file_pattern(const Step& step);

struct BoundPair {
  Field low;
  Field high;
};

/// Each lower bound that has an upper bound, with it.
std::vector<BoundPair> get_bound_pairs(const Step& step);

/// The setters throw a RecipeError that names the unknown key or invalid value and suggests a correction.
void set_parameter_value(Step& filter, std::string_view key, std::optional<double> value);
/// Replaces the parameter's unit, which set_parameter_value() preserves.
void set_parameter_quantity(Step& filter, std::string_view key, Quantity quantity);
void set_parameter_text(Step& filter, std::string_view key, std::string_view text);
/// set_parameter_value() for the first parameter with this role, which the step must have.
void set_role_value(Step& step, Role role, std::optional<double> value);
/// Replaces the vertices of a step that has them.
void set_vertices(Step& step, Vertices polygon);

/// For serialization: gives unitless sizes the unit px, which is their meaning on every image that accepts them.
Step add_pixel_units(Step filter);
/// For deserialization: gives unitless limits of `keep` and `drop` each image's native unit.
Step add_native_units(Step filter);

/// "min_area" and "min-area" become "Min area". A single letter is a formula symbol, so its case is preserved.
std::string format_key_label(std::string_view key);

}  // namespace limen
