// Reads the TOML of configs and plans into plain values that know where they were written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace heddle::model {

inline constexpr size_t kMaxTomlBytes = 64 << 10;
inline constexpr size_t kMaxTomlDots = 4096;  ///< each may nest a table, and the parser recurses
inline constexpr unsigned kMaxTomlDepth = 32;

struct TomlValue {
  enum class Kind : uint8_t { kString, kArray, kTable, kOther };

  std::string key{};  ///< in its table; the items of an array have the array's
  Kind kind = Kind::kOther;
  std::optional<std::string> text{};  ///< as `-s` would spell it; none for an array, a table or a date
  std::vector<TomlValue> items{};     ///< of an array or a table, in the file's order
  std::string file{};
  uint32_t line = 0;
  uint32_t column = 0;

  /// "file:line"
  std::string place() const;
  /// A table's entry, or null.
  const TomlValue* find(const std::string& name) const;
};

/// Returns the file's table. Throws std::runtime_error, whose message starts with the place.
TomlValue read_toml(const std::string& path);

void sort_by_place(std::vector<TomlValue>& values);

/// Throws std::runtime_error with "place: problem".
[[noreturn]] void refuse(const std::string& place, const std::string& problem);

}  // namespace heddle::model
