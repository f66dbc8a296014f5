#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace limen {

inline constexpr double metres_per_inch = 0.0254;

/// The canonical spelling of a length unit, such as "µm" for "micron" and "um". Unknown units are only trimmed.
std::string normalize_unit(std::string_view unit);
/// Like normalize_unit(), but empty for an unknown unit. The result has static storage duration.
std::string_view find_length_unit(std::string_view unit);
/// For file formats without a declared text encoding: "um" for "µm".
std::string convert_unit_to_ascii(const std::string& unit);
/// Returns std::nullopt for "px" and for unknown units.
std::optional<double> get_metres_per_unit(std::string_view unit);
std::optional<double> get_seconds_per_unit(std::string_view unit);
/// Returns `length` unchanged unless both `from` and `to` are known units.
double convert_length(double length, std::string_view from, std::string_view to);

}  // namespace limen
