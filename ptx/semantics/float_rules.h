// What PTX adds to IEEE 754 arithmetic: flushing, saturation and one NaN.
#pragma once

#include <concepts>
#include <limits>

#include "ptx/semantics/modifiers.h"
#include "ptx/semantics/types.h"

namespace heddle::ptx::semantics {

template <typename T>
inline constexpr uint64_t kSignBit = uint64_t{1} << (kWidth<T> - 1);

/// Every NaN that arithmetic produces. Hosts differ in the payload that they pass on, so none is kept.
template <typename T>
inline constexpr T kCanonicalNan = from_bits<T>(kSignBit<T> - 1);

template <typename T>
T magnitude(T value) {
  return from_bits<T>(to_bits(value) & ~kSignBit<T>);
}

template <typename T>
T with_sign_of(T sign, T value) {
  return from_bits<T>((to_bits(sign) & kSignBit<T>) | to_bits(magnitude(value)));
}

template <std::floating_point T>
bool is_nan(T value) {
  return __builtin_isnan(value);
}

/// Applies `.ftz`, which leaves integers alone.
template <typename T>
T flushed(Modifiers modifiers, T value) {
  if constexpr (std::floating_point<T>) {
    if (modifiers.flush_to_zero && magnitude(value) < std::numeric_limits<T>::min())
      return with_sign_of<T>(value, 0);
  }
  return value;
}

/// Applies `.sat`: the nearest value in [+0, 1], with zero for NaN.
template <std::floating_point T>
T saturated(T value) {
  return value > 1 ? 1 : (value > 0 ? value : 0);
}

/// Turns the host's result into the instruction's.
template <std::floating_point T>
T finished(Modifiers modifiers, T value) {
  if (modifiers.saturate) value = saturated(value);
  return is_nan(value) ? kCanonicalNan<T> : flushed(modifiers, value);
}

/// A lane function that computes `kFunction` under those rules.
template <auto kFunction, typename T, typename... Others>
T under_float_rules(Modifiers modifiers, T a, Others... others) {
  return finished(modifiers, static_cast<T>(kFunction(flushed(modifiers, a), flushed(modifiers, others)...)));
}

}  // namespace heddle::ptx::semantics
