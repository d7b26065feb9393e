// `setp` and `set`.
#include "ptx/semantics/float_rules.h"
#include "ptx/semantics/forms.h"

namespace heddle::ptx::semantics {
namespace {

template <typename T>
bool holds(Modifiers modifiers, T a, T b) {
  a = flushed(modifiers, a);
  b = flushed(modifiers, b);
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
  constexpr Result kTrue = std::floating_point<Result> ? 1 : -1;
  return joined(modifiers, holds(modifiers, a, b), other...) ? kTrue : 0;
}

template <typename T>
void add_comparisons(Forms& forms, const char* comparisons, const char* type) {
  constexpr const char* kConnective = "and|or|xor";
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
  constexpr const char* kFloatComparisons = "eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan";
  add_comparisons<float>(forms, kFloatComparisons, "ftz? f32");
  add_comparisons<double>(forms, kFloatComparisons, "f64");
}

}  // namespace heddle::ptx::semantics
