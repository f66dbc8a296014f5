#include "gpu/recipe/fields.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <format>

#include "gpu/core/error.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/core/name_matching.hpp"
#include "gpu/filters/filter.hpp"
#include "gpu/recipe/layer_name.hpp"

namespace limen {
namespace {

/// Whether the parameter's dimension is that of the measure or column that it bounds.
bool is_object_bound(const Param& param) { return param.scale == Scale::measure || param.scale == Scale::column; }

template <class T>
Field read_field(const T& member, const Param& param) {
  using enum Field::Type;
  return {param, std::is_enum_v<T> ? choice : std::is_integral_v<T> ? integer : real, false, double(member)};
}

Field read_field(const Quantity& member, const Param& param) {
  const bool is_pixel_count = !is_object_bound(param) && !param.is_length && member.unit.power == 0;
  return {param, is_pixel_count ? Field::Type::integer : Field::Type::real, false, member.value, {}, member.unit};
}

template <class T>
Field read_field(const std::optional<T>& member, const Param& param) {
  Field field = read_field(member.value_or(T{}), param);
  field.is_optional = true;
  if (!member) field.value.reset();
  return field;
}

Field read_field(const Vertices& member, const Param& param) { return {param, Field::Type::points, false, {}, member}; }

Field read_field(const std::string& member, const Param& param) {
  return {param, Field::Type::text, false, {}, {}, {}, member};
}

void write_field(std::string& member, const Field& field) { member = field.text; }

void write_field(Vertices& member, const Field& field) { member = field.points; }

/// Parameters have a float's precision, except for the large integers of 32-bit images.
void write_field(double& member, const Field& field) {
  member = std::abs(*field.value) < 0x1p24 || std::abs(*field.value) > 0x1p53 ? float(*field.value) : *field.value;
}

void write_field(Quantity& member, const Field& field) {
  write_field(member.value, field);
  member.unit = *field.unit;
}

template <class T>
void write_field(T& member, const Field& field) {
  member = T(std::conditional_t<std::is_enum_v<T>, int, T>(*field.value));
}

template <class T>
void write_field(std::optional<T>& member, const Field& field) {
  member.reset();
  if (field.value) write_field(member.emplace(), field);
}

Field find_field(const Step& filter, std::string_view key) {
  const std::vector<Field> fields = get_step_fields(filter);
  std::vector<std::string_view> keys(fields.size());
  std::ranges::transform(fields, keys.begin(), [](const Field& field) { return field.param.key; });
  if (const auto index = find_name(keys, key)) return fields[*index];
  throw RecipeError(std::format("{} has no parameter '{}'; {}", get_step_info(filter).id, key,
                                keys.empty() ? "it takes none" : format_name_suggestion(keys, key)));
}

void store_field(Step& filter, const Field& field) {
  const auto write_match = [&](auto& member, const Param& param) {
    if (param.key == field.param.key) write_field(member, field);
  };
  AnyFilter changed = filter.get_filter();
  std::visit([&]<class F>(F& concrete) { F::describe_parameters(concrete, write_match); }, changed);
  filter = Step(changed);
}

[[noreturn]] void throw_field_error(const Step& filter, const Field& field, std::string_view text,
                                    std::string_view reason) {
  throw RecipeError(std::format("{}: {}={} {}", get_step_info(filter).id, field.param.key, text, reason));
}

/// Removes from `text` and returns what precedes the first `separator`.
std::string_view consume_list_item(std::string_view& text, char separator) {
  const std::string_view item = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(item.size() + 1, text.size()));
  return item;
}

/// Parses `x,y;x,y;...`, with a slash between rings.
void set_points(Step& filter, Field field, std::string_view text) {
  const std::string_view shown_text = text.size() > 200 ? "..." : text;
  std::vector<Vertices::Ring> rings;
  for (std::string_view remaining_rings = text; !remaining_rings.empty();) {
    Vertices::Ring& ring = rings.emplace_back();
    for (std::string_view remaining = consume_list_item(remaining_rings, '/'); !remaining.empty();) {
      const std::string_view point = consume_list_item(remaining, ';');
      std::string_view y_text = point;
      const auto x = parse_number(consume_list_item(y_text, ','));
      const auto y = parse_number(y_text);
      if (!x || !y || std::min(*x, *y) < field.param.min || std::max(*x, *y) > field.param.max) {
        throw_field_error(filter, field, shown_text,
                          std::format("has the bad corner '{}'; use {}", point, field.format_allowed_values()));
      }
      ring.push_back({float(*x), float(*y)});
    }
  }
  field.points = Vertices(std::move(rings));
  if (field.points.get_vertex_count() > Vertices::max_vertex_count)
    throw_field_error(filter, field, shown_text, "is too long; use " + field.format_allowed_values());
  store_field(filter, field);
}

void store_validated_value(Step& filter, Field field, std::optional<double> value) {
  const auto throw_invalid_value = [&](std::string_view reason) {
    throw_field_error(filter, field, value ? format_number(*value) : "",
                      std::format("{}; use {}", reason, field.format_allowed_values()));
  };
  if (field.type == Field::Type::points) throw_invalid_value("is not a list of corners");
  if (field.type == Field::Type::text) throw_invalid_value("is not text");
  if (!value && !field.is_optional) throw_invalid_value("needs a value");
  // Compare as floats, so that a bound such as 0.1 accepts its stored value. A minimum in pixels does not apply to
  // physical units, nor does the maximum of a length.
  const double min = field.unit && field.unit->power > 0 ? std::min(field.param.min, 0.0) : field.param.min;
  const double max = field.param.is_length && field.unit && field.unit->power > 0 ? unbounded : field.param.max;
  if (value && !(float(*value) >= float(min) && float(*value) <= float(max))) {
    throw_invalid_value("is out of range");
  }
  if (value && field.type != Field::Type::real && *value != std::floor(*value))
    throw_invalid_value("is not a whole number");
  field.value = value;
  store_field(filter, field);
}

Step add_units(Step filter, Unit unit, bool has_pixel_parameters) {
  const std::optional<Field> measure = find_role_field(filter, Role::measure);
  if (measure ? get_dimension(Measure(int(*measure->value))) == 0 : !has_pixel_parameters) return filter;
  for (const Field& field : get_step_fields(filter)) {
    if (field.value && field.unit == Unit{} && field.param.scale != Scale::column)
      set_parameter_quantity(filter, field.param.key, {*field.value, unit});
  }
  return filter;
}

}  // namespace

std::string Field::format_value() const {
  if (type == Type::points) {
    std::string list;
    for (const Vertices::Ring& ring : points.get_rings()) {
      for (std::string_view separator = list.empty() ? "" : "/"; const auto [x, y] : ring)
        list.append(std::exchange(separator, ";")).append(format_number(x)).append(",").append(format_number(y));
    }
    return list;
  }
  if (type == Type::text) return text;
  if (!value) return std::string(param.unset_keyword);
  if (type == Type::choice) return std::string(param.choices[size_t(*value)]);
  return (type == Type::integer ? std::to_string(int(*value)) : format_parameter(*value)) +
         format_unit(unit.value_or(Unit{}));
}

std::string Field::format_allowed_values() const {
  if (type == Type::text) return param.role == Role::layer ? "the name of an earlier layer" : "text";
  if (type == Type::points) return std::format("x,y;x,y;... with 3 to {} corners", Vertices::max_vertex_count);
  if (type == Type::choice) {
    return std::format("{}{}{}", join_strings(param.choices, ", "), is_optional ? ", " : "",
                       is_optional ? param.unset_keyword : "");
  }
  std::string range_text = param.max < unbounded
                               ? std::format("{} to {}", format_number(param.min), format_number(param.max))
                           : param.min <= -unbounded ? "any number"
                           : param.min > 0           ? "above 0"
                                                     : std::format("{} or more", format_number(param.min));
  if (unit) range_text += ", bare or with a unit";
  return is_optional ? std::format("{}, or {}", range_text, param.unset_keyword) : range_text;
}

std::vector<Field> get_step_fields(const Step& filter) {
  std::vector<Field> fields;
  const auto collect_field = [&](const auto& member, const Param& param) {
    fields.push_back(read_field(member, param));
  };
  std::visit([&]<class F>(const F& concrete) { F::describe_parameters(concrete, collect_field); }, filter.get_filter());
  return fields;
}

std::optional<Field> find_field_by_key(const Step& filter, std::string_view key) {
  for (const Field& field : get_step_fields(filter)) {
    if (field.param.key == key) return field;
  }
  return {};
}

std::optional<Field> find_role_field(const Step& step, Role role) {
  for (const Field& field : get_step_fields(step)) {
    if (field.param.role == role) return field;
  }
  return {};
}

std::string get_label_file_pattern(const Step& step) {
  if (get_step_family(step) != Family::labels) return {};
  const std::optional<Field> field = find_role_field(step, Role::label_file);
  return field ? field->text : std::string();
}

std::vector<BoundPair> get_bound_pairs(const Step& step) {
  const std::vector<Field> fields = get_step_fields(step);
  std::vector<BoundPair> pairs;
  for (size_t i = 0; i + 1 < fields.size(); ++i) {
    if (fields[i].param.role == Role::lower_bound && fields[i + 1].param.role == Role::upper_bound) {
      pairs.push_back({fields[i], fields[i + 1]});
    }
  }
  return pairs;
}

void set_role_value(Step& step, Role role, std::optional<double> value) {
  store_validated_value(step, find_role_field(step, role).value(), value);
}

void set_vertices(Step& step, Vertices polygon) {
  Field field = find_role_field(step, Role::vertices).value();
  field.points = std::move(polygon);
  store_field(step, field);
}

void set_parameter_value(Step& filter, std::string_view key, std::optional<double> value) {
  store_validated_value(filter, find_field(filter, key), value);
}

void set_parameter_quantity(Step& filter, std::string_view key, Quantity quantity) {
  const Param param = find_field(filter, key).param;
  const Field field = read_field(quantity, param);
  const int wrong_power = param.is_length ? 2 : 1;
  if (!is_object_bound(param) && (quantity.unit.power == wrong_power || quantity.unit.name == Unit::native)) {
    throw_field_error(filter, field, field.format_value(),
                      param.is_length ? "is not a length; use a unit such as um, or px"
                                      : "is not an area; use a unit such as um2, or px");
  }
  store_validated_value(filter, field, quantity.value);
}

void set_parameter_text(Step& filter, std::string_view key, std::string_view text) {
  Field field = find_field(filter, key);
  if (field.type == Field::Type::points) return set_points(filter, field, text);
  if (field.type == Field::Type::text) {
    if (field.param.role == Role::layer && !text.empty()) check_layer_name(text);
    field.text = trim_whitespace(text);
    return store_field(filter, field);
  }
  if (field.is_optional && find_name({&field.param.unset_keyword, 1}, text))
    return set_parameter_value(filter, key, {});
  if (field.type == Field::Type::choice) {
    const auto index = find_name(field.param.choices, text);
    if (!index)
      throw_field_error(filter, field, text, "is not known; " + format_name_suggestion(field.param.choices, text));
    return set_parameter_value(filter, key, double(*index));
  }
  std::string_view digits = text;
  std::optional<Unit> unit;
  for (size_t length = text.size(); field.unit && !unit && length > 0; --length) {
    if (!parse_number(text.substr(0, length))) continue;
    unit = parse_unit(trim_whitespace(text.substr(length)));
    if (unit) digits = text.substr(0, length);
  }
  const auto number = parse_number(digits);
  if (!number) {
    const bool has_comma = text.contains(',');
    throw_field_error(filter, field, text,
                      has_comma ? "has a comma; write decimals with a point, and no thousands separator"
                                : "is not a number; use " + field.format_allowed_values());
  }
  unit ? set_parameter_quantity(filter, key, {*number, *unit}) : set_parameter_value(filter, key, number);
}

Step add_pixel_units(Step filter) { return add_units(std::move(filter), {"px"}, true); }

Step add_native_units(Step filter) { return add_units(std::move(filter), {Unit::native}, false); }

std::string format_key_label(std::string_view key) {
  std::string label(key);
  std::ranges::replace_if(label, [](char character) { return character == '-' || character == '_'; }, ' ');
  if (label.size() > 1) label[0] = char(std::toupper(label[0]));
  return label;
}

}  // namespace limen
