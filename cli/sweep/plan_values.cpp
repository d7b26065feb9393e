#include "cli/sweep/plan_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "model/system/wording.h"

namespace heddle::cli {
namespace {

using model::TomlValue;
using Kind = TomlValue::Kind;

[[noreturn]] void refuse_value(const TomlValue& value, std::string_view allowed) {
  model::refuse(value.place(), fmt::format("{} must be {}{}", value.key, allowed,
                                           value.text ? ", not '" + *value.text + "'" : ""));
}

std::string as_word(const TomlValue& value) {
  if (!value.text) refuse_value(value, "text in quotes, or a number");
  if (value.text->find('\0') != std::string::npos)
    model::refuse(value.place(), value.key + " cannot hold a NUL character");
  return *value.text;
}

/// The number at the start of the value, or 0, and what follows it.
template <typename Number>
std::pair<Number, std::string> number_and_rest(const TomlValue& value) {
  const std::string text(model::trim(value.text.value_or("")));
  Number number = 0;
  const char* const end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  return {number, model::lower_case(model::trim(end))};
}

}  // namespace

void check_table(const TomlValue& value) {
  if (value.kind != Kind::kTable) refuse_value(value, "a section of keys and values");
}

void check_keys(const TomlValue& table, const Words& known) {
  check_table(table);
  for (const TomlValue& item : table.items) {
    if (std::ranges::count(known, item.key) > 0) continue;
    model::refuse(item.place(), fmt::format("unknown key '{}'; the nearest is {} ({} takes {})", item.key,
                                            model::nearest(item.key, known),
                                            table.key.empty() ? "a plan" : table.key, model::one_of(known)));
  }
}

std::vector<TomlValue> as_items(const TomlValue& value) {
  std::vector<TomlValue> items = value.kind == Kind::kArray ? value.items : std::vector{value};
  for (TomlValue& item : items) item.key = value.key;
  return items;
}

std::string as_text(const TomlValue& value) {
  std::string text = as_word(value);
  if (text.empty()) model::refuse(value.place(), value.key + " cannot be empty");
  return text;
}

Words as_texts(const TomlValue& value) {
  Words texts;
  for (const TomlValue& item : as_items(value)) texts.push_back(as_text(item));
  return texts;
}

Words as_words(const TomlValue& value) {
  if (value.kind != Kind::kArray) return split_words(as_word(value), value.place() + ": " + value.key);
  Words words;
  for (const TomlValue& item : value.items) words.push_back(as_word(item));
  return words;
}

uint64_t as_count(const TomlValue& value) {
  const auto [count, rest] = number_and_rest<uint64_t>(value);
  if (count == 0 || !(rest.empty() || rest == ".0")) refuse_value(value, "a whole number from 1 up");
  return count;
}

double as_seconds(const TomlValue& value) {
  const auto [number, unit] = number_and_rest<double>(value);
  for (const auto& [name, length] : {std::pair{"", 1}, {"s", 1}, {"m", 60}, {"h", 3600}}) {
    if (unit == name && number > 0 && number * length <= kMaxTimeLimitSeconds) return number * length;
  }
  refuse_value(value, R"(seconds, or a time such as "90s", "10m" or "1.5h", above 0 and up to a year)");
}

}  // namespace heddle::cli
