// `setp` and `set`.
#include "ptx/semantics/float_format.h"
#include "ptx/semantics/float_rules.h"
#include "ptx/semantics/forms.h"

namespace heddle::ptx::semantics {
namespace {

template <typename T>
auto comparable(Modifiers modifiers, T value) {
  if constexpr (std::is_class_v<T>) {
    return widened(flushed(modifiers, value));
  } else {
    return flushed(modifiers, value);
  }
}

template <typename T>
bool holds(Modifiers modifiers, T first, T second) {
  const auto a = comparable(modifiers, first), b = comparable(modifiers, second);
  const Relation relation = a < b ? kLess : (a > b ? kGreater : (a == b ? kEqual : kUnordered));
  return (modifiers.relations & relation) != 0;
}

bool joined(Modifiers /*unused*/, bool outcome) { return outcome; }

bool joined(Modifiers modifiers, bool outcome, bool other) {
  if (modifiers.connective == Connective::kAnd) return outcome && other;
  return modifiers.connective == Connective::kOr ? outcome || other : outcome != other;
}

// `Other` is the predicate of the forms that have a connective, or nothing.
template <typename T, typename... Other>
std::tuple<bool, bool> set_predicates(Modifiers modifiers, T a, T b, Other... other) {
  const bool outcome = holds(modifiers, a, b);
  return {joined(modifiers, outcome, other...), joined(modifiers, !outcome, other...)};
}

template <typename Result, typename T, typename... Other>
Result set_register(Modifiers modifiers, T a, T b, Other... other) {
  if (!joined(modifiers, holds(modifiers, a, b), other...)) return {};
  if constexpr (std::is_class_v<Result>) {
    return narrowed<Result>(1);
  } else {
    return std::floating_point<Result> ? 1 : -1;
  }
}

/// `setp` on pairs gives a predicate for each half.
template <typename T, typename... Other>
std::tuple<bool, bool> compare_pairs(Modifiers modifiers, uint32_t a, uint32_t b, Other... other) {
  const auto at = [&](unsigned bit) {
    return joined(modifiers, holds(modifiers, from_bits<T>(a >> bit), from_bits<T>(b >> bit)), other...);
  };
  return {at(0), at(16)};
}

constexpr const char* kConnective = "and|or|xor";
constexpr const char* kFloatComparisons = "eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan";

template <typename T>
void add_half_comparisons(Forms& forms, const char* flags) {
  constexpr const char* kType = name<T>();
  constexpr const char* kPair = pair_name<T>();
  forms.add({"setp", kFloatComparisons, flags, kType}, lanewise<&set_predicates<T>>());
  forms.add({"setp", kFloatComparisons, kConnective, flags, kType}, lanewise<&set_predicates<T, bool>>());
  forms.add({"setp", kFloatComparisons, flags, kPair}, lanewise<&compare_pairs<T>>());
  forms.add({"setp", kFloatComparisons, kConnective, flags, kPair}, lanewise<&compare_pairs<T, bool>>());
  forms.add({"set", kFloatComparisons, flags, kType, kType}, lanewise<&set_register<T, T>>());
  forms.add({"set", kFloatComparisons, flags, "u16|s16", kType}, lanewise<&set_register<int16_t, T>>());
  forms.add({"set", kFloatComparisons, flags, "u32|s32", kType}, lanewise<&set_register<int32_t, T>>());
  forms.add({"set", kFloatComparisons, flags, kPair, kPair},
            lanewise<&on_pairs<&set_register<T, T>, T, T>>());
  forms.add({"set", kFloatComparisons, flags, "u32|s32", kPair},
            lanewise<&on_pairs<&set_register<int16_t, T>, T, T>>());
}

template <typename T>
void add_comparisons(Forms& forms, const char* comparisons, const char* type) {
  constexpr OpClass kClass = std::same_as<T, double> ? OpClass::kFp64 : OpClass::kSimple;
  forms.add({"setp", comparisons, type}, lanewise<&set_predicates<T>>(kClass));
  forms.add({"setp", comparisons, kConnective, type}, lanewise<&set_predicates<T, bool>>(kClass));
  forms.add({"set", comparisons, "u32|s32", type}, lanewise<&set_register<int32_t, T>>(kClass));
  forms.add({"set", comparisons, kConnective, "u32|s32", type},
            lanewise<&set_register<int32_t, T, bool>>(kClass));
  forms.add({"set", comparisons, "f32", type}, lanewise<&set_register<float, T>>(kClass));
  forms.add({"set", comparisons, kConnective, "f32", type}, lanewise<&set_register<float, T, bool>>(kClass));
}

}  // namespace

void add_comparison_forms(Forms& forms) {
  for_types<uint16_t, uint32_t, uint64_t>([&]<typename T>() {
    using Signed = std::make_signed_t<T>;
    add_comparisons<T>(forms, "eq|ne", bits_name<T>());
    add_comparisons<T>(forms, "eq|ne|lt|le|gt|ge|lo|ls|hi|hs", name<T>());
    add_comparisons<Signed>(forms, "eq|ne|lt|le|gt|ge", name<Signed>());
  });
  add_comparisons<float>(forms, kFloatComparisons, "ftz? f32");
  add_comparisons<double>(forms, kFloatComparisons, "f64");
  add_half_comparisons<Half>(forms, "ftz?");
  add_half_comparisons<BFloat16>(forms, "");
}

}  // namespace heddle::ptx::semantics
