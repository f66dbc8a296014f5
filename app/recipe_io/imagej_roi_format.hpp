#pragma once

#include <cstddef>
#include <string_view>

// ImageJ's .roi format, as documented by ij.io.RoiDecoder. All numbers are big-endian.
namespace limen::imagej_roi {

inline constexpr std::string_view signature = "Iout";

/// Of the header, which the coordinates follow, and of the second header.
inline constexpr size_t header_bytes = 64;

/// Larger 16-bit coordinates are negative.
inline constexpr int max_coordinate = 60535;

// Byte offsets in the header.
inline constexpr size_t version_offset = 4;
inline constexpr size_t type_offset = 6;
inline constexpr size_t top_offset = 8;
inline constexpr size_t left_offset = 10;
inline constexpr size_t bottom_offset = 12;
inline constexpr size_t right_offset = 14;
inline constexpr size_t vertex_count_offset = 16;
/// Used if the 16-bit count is 0.
inline constexpr size_t long_vertex_count_offset = 18;
/// The number of floats in the path of a composite ROI; 0 for any other.
inline constexpr size_t path_length_offset = 36;
inline constexpr size_t subtype_offset = 48;
inline constexpr size_t options_offset = 50;
inline constexpr size_t corner_diameter_offset = 54;
inline constexpr size_t stack_position_offset = 56;
inline constexpr size_t second_header_offset = 60;

// Byte offsets in the second header.
inline constexpr size_t slice_offset = 8;
inline constexpr size_t frame_offset = 12;
inline constexpr size_t name_start_offset = 16;
inline constexpr size_t name_length_offset = 20;

enum class Type { polygon, rectangle, oval, line, free_line, polyline, none, freehand, traced, angle, point };
enum class Subtype { text = 1, image = 4 };
/// The commands of a composite ROI's path, as in java.awt.geom.PathIterator.
enum class Segment { move, line, quadratic, cubic, close };

inline constexpr unsigned spline_option = 1;
inline constexpr unsigned subpixel_option = 128;

}  // namespace limen::imagej_roi
