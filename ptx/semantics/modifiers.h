// The modifiers that handlers read at run time.
#pragma once

#include <bit>
#include <cstdint>

#include "ptx/code/op.h"
#include "ptx/semantics/syntax.h"

namespace heddle::ptx::semantics {

enum class Rounding : uint8_t { kNearestEven, kTowardZero, kDown, kUp, kNearestAway };

/// Two values stand in exactly one relation. A comparison is the set of those in which it holds.
enum Relation : uint8_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

/// How a comparison's outcome is joined with a predicate.
enum class Connective : uint8_t { kAnd, kOr, kXor };

/// The content of Op::variant.
struct Modifiers {
  Rounding rounding = Rounding::kNearestEven;
  uint8_t relations = 0;
  Connective connective = Connective::kAnd;
  bool flush_to_zero = false;
  bool saturate = false;
  bool relu = false;
  bool propagate_nan = false;
  bool clamp = false;

  /// Words that only choose a handler, such as types, leave no trace.
  static Modifiers parse(const Mnemonic& mnemonic);

  static Modifiers of(const Op& op) { return std::bit_cast<Modifiers>(op.variant); }
  uint64_t variant() const { return std::bit_cast<uint64_t>(*this); }
};

/// Slots for syntax lines.
inline constexpr const char* kRounding = "rn|rz|rm|rp";
inline constexpr const char* kOptionalRounding = "rn|rz|rm|rp?";
inline constexpr const char* kIntegerRounding = "rni|rzi|rmi|rpi";

}  // namespace heddle::ptx::semantics
