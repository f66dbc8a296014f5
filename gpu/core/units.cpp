#include "gpu/core/units.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "gpu/core/formatting.hpp"

namespace limen {
namespace {

struct KnownUnit {
  /// The standard spelling, then others in lower case.
  std::array<std::string_view, 10> names;
  double size;
};

// Files spell micro with the micro sign, the Greek letter, a Latin-1 byte or ImageJ's escape.
constexpr std::array length_units{
    KnownUnit{{"px", "pixel"}, 0},
    KnownUnit{{"pm", "picometer", "picometre"}, 1e-12},
    KnownUnit{{"Å", "angstrom", "\xC5", "\\u00c5", "\u212B", "\\u212b"}, 1e-10},
    KnownUnit{{"nm", "nanometer", "nanometre"}, 1e-9},
    KnownUnit{{"µm", "um", "micron", "micrometer", "micrometre", "μm", "\xB5m", "\\u00b5m", "\\u03bcm"}, 1e-6},
    KnownUnit{{"mm", "millimeter", "millimetre"}, 1e-3},
    KnownUnit{{"cm", "centimeter", "centimetre"}, 1e-2},
    KnownUnit{{"in", "inch", "inches"}, metres_per_inch},
    KnownUnit{{"m", "meter", "metre"}, 1},
    KnownUnit{{"km", "kilometer", "kilometre"}, 1e3},
};

constexpr std::array time_units{
    KnownUnit{{"ps", "psec", "picosecond"}, 1e-12},
    KnownUnit{{"ns", "nsec", "nanosecond"}, 1e-9},
    KnownUnit{{"µs", "us", "usec", "µsec", "microsecond", "μs", "\xB5s", "\\u00b5s", "\\u00b5sec", "\\u03bcs"}, 1e-6},
    KnownUnit{{"ms", "msec", "millisecond"}, 1e-3},
    KnownUnit{{"s", "sec", "second"}, 1},
    KnownUnit{{"min", "minute"}, 60},
    KnownUnit{{"h", "hr", "hour"}, 3600},
    KnownUnit{{"d", "day"}, 86400},
};

const KnownUnit* find_unit(std::span<const KnownUnit> units, std::string_view spelling) {
  const std::string name_to_find = convert_to_lower_case(trim_whitespace(spelling));
  const auto matches_name = [&](std::string_view name) {
    return !name.empty() && (name_to_find == name || (name.size() > 2 && name_to_find == std::string(name) + 's'));
  };
  const auto found =
      std::ranges::find_if(units, [&](const KnownUnit& u) { return std::ranges::any_of(u.names, matches_name); });
  return found == units.end() ? nullptr : &*found;
}

std::optional<double> get_unit_size(const KnownUnit* unit) {
  return unit && unit->size > 0 ? std::optional(unit->size) : std::nullopt;
}

}  // namespace

std::string normalize_unit(std::string_view unit) {
  const KnownUnit* known = find_unit(length_units, unit);
  return std::string(known ? known->names[0] : trim_whitespace(unit));
}

std::string_view find_length_unit(std::string_view unit) {
  const KnownUnit* known = find_unit(length_units, unit);
  return known ? known->names[0] : "";
}

std::string convert_unit_to_ascii(const std::string& unit) {
  return unit == "µm" ? "um" : unit == "Å" ? "angstrom" : unit;
}

std::optional<double> get_metres_per_unit(std::string_view unit) {
  return get_unit_size(find_unit(length_units, unit));
}

std::optional<double> get_seconds_per_unit(std::string_view unit) { return get_unit_size(find_unit(time_units, unit)); }

double convert_length(double length, std::string_view from, std::string_view to) {
  return get_metres_per_unit(from) && get_metres_per_unit(to)
             ? length * (*get_metres_per_unit(from) / *get_metres_per_unit(to))
             : length;
}

}  // namespace limen
