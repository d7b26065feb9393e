#include "ptx/semantics/modifiers.h"

#include <string_view>
#include <utility>

namespace heddle::ptx::semantics {
namespace {

template <typename Value>
using Meaning = std::pair<std::string_view, Value>;

constexpr Meaning<Rounding> kRoundings[] = {
    {"rz", Rounding::kTowardZero},   {"rzi", Rounding::kTowardZero}, {"rm", Rounding::kDown},
    {"rmi", Rounding::kDown},        {"rp", Rounding::kUp},          {"rpi", Rounding::kUp},
    {"rna", Rounding::kNearestAway},
};

constexpr Meaning<uint8_t> kComparisons[] = {
    {"eq", kEqual},
    {"ne", kLess | kGreater},
    {"lt", kLess},
    {"le", kLess | kEqual},
    {"gt", kGreater},
    {"ge", kGreater | kEqual},
    {"lo", kLess},
    {"ls", kLess | kEqual},
    {"hi", kGreater},
    {"hs", kGreater | kEqual},
    {"equ", kUnordered | kEqual},
    {"neu", kUnordered | kLess | kGreater},
    {"ltu", kUnordered | kLess},
    {"leu", kUnordered | kLess | kEqual},
    {"gtu", kUnordered | kGreater},
    {"geu", kUnordered | kGreater | kEqual},
    {"num", kLess | kEqual | kGreater},
    {"nan", kUnordered},
};

constexpr Meaning<Connective> kConnectives[] = {{"or", Connective::kOr}, {"xor", Connective::kXor}};

constexpr Meaning<bool Modifiers::*> kFlags[] = {
    {"ftz", &Modifiers::flush_to_zero}, {"sat", &Modifiers::saturate}, {"relu", &Modifiers::relu},
    {"NaN", &Modifiers::propagate_nan}, {"clamp", &Modifiers::clamp},
};

template <typename Value, size_t kCount>
const Value* meaning_of(std::string_view word, const Meaning<Value> (&meanings)[kCount]) {
  for (const auto& [name, value] : meanings) {
    if (name == word) return &value;
  }
  return nullptr;
}

}  // namespace

Modifiers Modifiers::parse(const Mnemonic& mnemonic) {
  Modifiers parsed;
  for (const std::string_view word : mnemonic.modifiers) {
    if (const auto* rounding = meaning_of(word, kRoundings)) parsed.rounding = *rounding;
    if (const auto* relations = meaning_of(word, kComparisons)) parsed.relations = *relations;
    if (const auto* connective = meaning_of(word, kConnectives)) parsed.connective = *connective;
    if (const auto* flag = meaning_of(word, kFlags)) parsed.** flag = true;
  }
  return parsed;
}

}  // namespace heddle::ptx::semantics
