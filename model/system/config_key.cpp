#include "model/system/config_key.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <optional>

#include "model/system/wording.h"

namespace heddle::model {
namespace {

template <typename Number>
std::optional<Number> parse(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return number;
}

bool assign(const NumberField& field, std::string_view text) {
  text = trim(text);
  if (text.ends_with(".0")) text.remove_suffix(2);  // as a script that computes in floating point prints it
  const std::optional<uint32_t> number = parse<uint32_t>(text);
  if (!number || *number < field.range.least || *number > field.range.most) return false;
  if (field.range.powers_of_two && !std::has_single_bit(*number)) return false;
  *field.value = *number;
  return true;
}

bool assign(const RealField& field, std::string_view text) {
  const std::optional<double> number = parse<double>(trim(text));
  if (!number || std::isnan(*number) || *number < 0 || *number > field.most) return false;
  *field.value = std::abs(*number);  // zero has one spelling
  return true;
}

bool assign(const FlagField& field, std::string_view text) {
  const std::string word = lower_case(trim(text));
  if (word != "true" && word != "false") return false;
  *field.value = word == "true";
  return true;
}

bool assign(const ChoiceField& field, std::string_view text) {
  const auto choice = std::ranges::find(field.choices, lower_case(trim(text)), lower_case);
  uint32_t number = 0;
  if (choice == field.choices.end() && !assign(NumberField{&number, {1, field.most}, ""}, text)) return false;
  *field.value = number > 0 ? std::to_string(number) : *choice;
  return true;
}

bool assign(const TextField& field, std::string_view text) {
  if (!field.accepts(text)) return false;
  *field.value = text;
  return true;
}

std::string describe(const NumberField& field) {
  return fmt::format("{}{} to {}", field.range.powers_of_two ? "a power of two from " : "", field.range.least,
                     field.range.most);
}
std::string describe(const RealField& field) { return fmt::format("0.0 to {:.1f}", field.most); }
std::string describe(const FlagField&) { return "true or false"; }
std::string describe(const ChoiceField& field) {
  std::vector<std::string> choices = field.choices;
  if (field.most > 0) choices.push_back(fmt::format("1 to {}", field.most));
  return one_of(choices);
}
std::string describe(const TextField& field) { return std::string(field.allowed); }

}  // namespace

std::string_view ConfigKey::section() const { return std::string_view(name).substr(0, name.rfind('.')); }

std::string_view ConfigKey::leaf() const { return std::string_view(name).substr(name.rfind('.') + 1); }

bool ConfigKey::is_numeric() const {
  return std::holds_alternative<NumberField>(field) || std::holds_alternative<RealField>(field);
}

std::string ConfigKey::text() const {
  return std::visit([](const auto& typed) { return fmt::format("{}", *typed.value); }, field);
}

bool ConfigKey::set(std::string_view text) const {
  return std::visit([&](const auto& typed) { return assign(typed, text); }, field);
}

std::string ConfigKey::allowed() const {
  return std::visit([](const auto& typed) { return describe(typed); }, field);
}

std::string_view ConfigKey::unit() const {
  if (const auto* const number = std::get_if<NumberField>(&field)) return number->unit;
  if (const auto* const real = std::get_if<RealField>(&field)) return real->unit;
  return "";
}

}  // namespace heddle::model
