// The value that each atomic operation leaves in memory.
#include <algorithm>

#include "ptx/semantics/float_format.h"
#include "ptx/semantics/float_rules.h"
#include "ptx/semantics/semantics.h"

namespace heddle::ptx {
namespace {

using namespace semantics;

constexpr auto kAnd = [](auto old, auto operand) { return old & operand; };
constexpr auto kOr = [](auto old, auto operand) { return old | operand; };
constexpr auto kXor = [](auto old, auto operand) { return old ^ operand; };
constexpr auto kExchange = [](auto /*old*/, auto operand) { return operand; };
constexpr auto kAdd = [](auto old, auto operand) { return old + operand; };
constexpr auto kMinimum = [](auto old, auto operand) { return std::min(old, operand); };
constexpr auto kMaximum = [](auto old, auto operand) { return std::max(old, operand); };

uint32_t increment(uint32_t old, uint32_t limit) { return old >= limit ? 0 : old + 1; }
uint32_t decrement(uint32_t old, uint32_t limit) { return old == 0 || old > limit ? limit : old - 1; }

/// Single precision flushes subnormals, as the memory system's adders do.
template <std::floating_point T>
T add_floats(T old, T operand) {
  return under_float_rules<kAdd>({.flush_to_zero = std::same_as<T, float>}, old, operand);
}

Half add_halves(Half old, Half operand) { return narrowed<Half>(widened(old) + widened(operand)); }

uint32_t add_half_pairs(uint32_t old, uint32_t operand) {
  return on_pairs<[](Modifiers, Half a, Half b) { return add_halves(a, b); }, Half, Half>({}, old, operand);
}

template <typename T, auto kOperation>
uint64_t update(uint64_t old, uint64_t operand, uint64_t /*second_operand*/) {
  return std::bit_cast<Bits<T>>(kOperation(from_bits<T>(old), from_bits<T>(operand)));
}

template <typename T>
uint64_t compare_and_swap(uint64_t old, uint64_t expected, uint64_t desired) {
  return static_cast<T>(static_cast<T>(old) == static_cast<T>(expected) ? desired : old);
}

struct Atomic {
  std::string_view operation;
  std::string_view type;
  AtomicFunction function;
};

constexpr Atomic kAtomics[] = {
    {"and", "b32", update<uint32_t, kAnd>},
    {"and", "b64", update<uint64_t, kAnd>},
    {"or", "b32", update<uint32_t, kOr>},
    {"or", "b64", update<uint64_t, kOr>},
    {"xor", "b32", update<uint32_t, kXor>},
    {"xor", "b64", update<uint64_t, kXor>},
    {"exch", "b32", update<uint32_t, kExchange>},
    {"exch", "b64", update<uint64_t, kExchange>},
    {"cas", "b16", compare_and_swap<uint16_t>},
    {"cas", "b32", compare_and_swap<uint32_t>},
    {"cas", "b64", compare_and_swap<uint64_t>},
    {"add", "u32", update<uint32_t, kAdd>},
    {"add", "s32", update<uint32_t, kAdd>},
    {"add", "u64", update<uint64_t, kAdd>},
    {"add", "f16", update<Half, add_halves>},
    {"add", "f16x2", update<uint32_t, add_half_pairs>},
    {"add", "f32", update<float, add_floats<float>>},
    {"add", "f64", update<double, add_floats<double>>},
    {"inc", "u32", update<uint32_t, increment>},
    {"dec", "u32", update<uint32_t, decrement>},
    {"min", "u32", update<uint32_t, kMinimum>},
    {"min", "s32", update<int32_t, kMinimum>},
    {"min", "u64", update<uint64_t, kMinimum>},
    {"min", "s64", update<int64_t, kMinimum>},
    {"max", "u32", update<uint32_t, kMaximum>},
    {"max", "s32", update<int32_t, kMaximum>},
    {"max", "u64", update<uint64_t, kMaximum>},
    {"max", "s64", update<int64_t, kMaximum>},
};

}  // namespace

AtomicFunction find_atomic(std::string_view operation, std::string_view type) {
  for (const Atomic& atomic : kAtomics) {
    if (atomic.operation == operation && atomic.type == type) return atomic.function;
  }
  return nullptr;
}

}  // namespace heddle::ptx
