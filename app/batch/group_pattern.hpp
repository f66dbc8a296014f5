#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace limen {

/// A field of this name matches text that may differ within a group, and is no column.
inline constexpr std::string_view ignored_field_name = "*";

/// The argument of --group, such as "{well}_w{channel}": literal text and named fields. "{name:3}" is a field of
/// exactly 3 bytes.
class GroupPattern {
 public:
  /// Throws an Error that quotes `text` and says what is wrong with it.
  explicit GroupPattern(std::string_view text);

  /// As typed, from left to right.
  std::span<const std::string> get_field_names() const { return field_names_; }
  std::string_view get_preceding_text(size_t field_index) const { return literals_[field_index]; }
  /// The value of each field, none of them empty, if all of `name` matches. Earlier fields take as much as they can.
  std::optional<std::vector<std::string>> match_name(std::string_view name) const;
  /// The inverse of match_name().
  std::string format_name(std::span<const std::string> values) const;

 private:
  std::vector<std::string> field_names_;
  /// 0 for a field of any width.
  std::vector<size_t> field_widths_;
  /// The text before each field, and after the last. Between two fields it is empty only if the second has a width.
  std::vector<std::string> literals_;
};

}  // namespace limen
