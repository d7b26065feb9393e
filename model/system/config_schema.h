// Every config key, with its type, unit, allowed values and meaning.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/system/config.h"

namespace heddle::model {

struct Range {
  uint32_t least = 0;
  uint32_t most = 0;
  bool powers_of_two = false;
};

struct NumberField {
  std::function<uint32_t&(Config&)> in;
  Range range;
  std::string_view unit;
};

struct FlagField {
  std::function<bool&(Config&)> in;
};

struct ChoiceField {
  std::function<std::string&(Config&)> in;
  std::vector<std::string> choices;
};

struct TextField {
  std::function<std::string&(Config&)> in;
  bool (*accepts)(std::string_view text);
  std::string_view allowed;  ///< says in words what `accepts` takes
};

using ConfigValue = std::variant<uint32_t, bool, std::string>;

/// A key's default is its value in a default-constructed Config.
struct ConfigKey {
  std::string name;  ///< dotted: "l1.mshr_entries"
  std::variant<NumberField, FlagField, ChoiceField, TextField> field;
  std::string meaning;

  ConfigValue get(const Config& config) const;
  /// The value as `set` takes it.
  std::string text(const Config& config) const;
  /// Returns false, and changes nothing, unless the text spells an allowed value.
  bool set(Config& config, std::string_view text) const;
  /// The allowed values in words: "1 to 4096", "gto, lrr or two_level".
  std::string allowed() const;
};

/// In the order of the reference page; the keys of a section stand together.
const std::vector<ConfigKey>& config_schema();

/// Null if there is no such key.
const ConfigKey* find_config_key(std::string_view name);

}  // namespace heddle::model
