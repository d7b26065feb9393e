// One setting of a Config: what it may hold, and how that is spelled.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/system/wording.h"

namespace heddle::model {

struct Range {
  uint32_t least = 0;
  uint32_t most = 0;
  bool powers_of_two = false;
};

struct NumberField {
  uint32_t* value;
  Range range;
  std::string_view unit;
};

/// From 0 to `most`.
struct RealField {
  double* value;
  double most;
  std::string_view unit;
};

struct FlagField {
  bool* value;
};

struct ChoiceField {
  std::string* value;
  std::vector<std::string> choices;
  uint32_t most = 0;  ///< the numbers from 1 to this are choices too
};

struct TextField {
  std::string* value;
  bool (*accepts)(std::string_view text);
  std::string_view allowed;  ///< says in words what `accepts` takes
};

struct ConfigKey {
  using Field = std::variant<NumberField, RealField, FlagField, ChoiceField, TextField>;

  std::string name;  ///< dotted: "l1.mshr_entries"
  Field field;
  std::string_view meaning;

  /// The name before and after its last dot.
  std::string_view section() const;
  std::string_view leaf() const;
  /// The parts between the dots.
  std::vector<std::string> path() const { return split(name, '.'); }

  bool is_numeric() const;

  /// The value, as `set` takes it.
  std::string text() const;
  /// Returns false, and changes nothing, unless the text spells an allowed value.
  [[nodiscard]] bool set(std::string_view text) const;

  /// The allowed values in words: "1 to 4096", "gto, lrr or two_level".
  std::string allowed() const;
  /// Empty unless the value is a number that has one.
  std::string_view unit() const;
};

}  // namespace heddle::model
