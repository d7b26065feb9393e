// Reads the values of a plan. Each refusal is a std::runtime_error that names the key and its place.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/system/toml_file.h"
#include "runtime/host/words.h"

namespace heddle::cli {

inline constexpr double kMaxTimeLimitSeconds = 365 * 24 * 3600;

void check_table(const model::TomlValue& value);

/// Refuses anything but a table that has only these keys.
void check_keys(const model::TomlValue& table, const Words& known);

/// The items of an array; any other value stands for an array of one.
std::vector<model::TomlValue> as_items(const model::TomlValue& value);

/// A string, or a number as it would be typed. It is not empty.
std::string as_text(const model::TomlValue& value);
Words as_texts(const model::TomlValue& value);

/// The items of an array as they are, or one string that is split at blanks outside quotes.
Words as_words(const model::TomlValue& value);

/// A whole number from 1 up.
uint64_t as_count(const model::TomlValue& value);

/// Seconds, or a number with the unit s, m or h.
double as_seconds(const model::TomlValue& value);

}  // namespace heddle::cli
