#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace limen {

/// Builds a cache key from a sequence of values. Keys are valid only within one process.
class KeyBuilder {
 public:
  KeyBuilder& add_value(std::string_view text) {
    add_value(text.size());
    bytes_ += text;
    return *this;
  }

  template <class T>
    requires std::is_arithmetic_v<T> || std::is_enum_v<T>
  KeyBuilder& add_value(T value) {
    if constexpr (std::is_floating_point_v<T>) value += 0;  // Maps -0 to 0.
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    return *this;
  }

  uint64_t get_key() const { return std::hash<std::string>{}(bytes_); }

 private:
  std::string bytes_;
};

uint64_t make_key(const auto&... values) {
  KeyBuilder builder;
  (builder.add_value(values), ...);
  return builder.get_key();
}

}  // namespace limen
