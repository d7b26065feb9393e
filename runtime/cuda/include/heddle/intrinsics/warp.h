// Votes, shuffles, matches and reductions. The old forms without _sync act on the active lanes.
#pragma once

#include "../../device_launch_parameters.h"

HEDDLE_DEVICE unsigned __activemask() {
  unsigned lanes;
  __asm__ volatile("activemask.b32 %0;" : "=r"(lanes));
  return lanes;
}

#define HEDDLE_VOTE(Result, mode)                                         \
  HEDDLE_DEVICE Result __##mode##_sync(unsigned members, int predicate) { \
    return __nvvm_vote_##mode##_sync(members, predicate != 0);            \
  }                                                                       \
  HEDDLE_DEVICE Result __##mode(int predicate) { return __##mode##_sync(__activemask(), predicate); }
HEDDLE_VOTE(int, all)
HEDDLE_VOTE(int, any)
HEDDLE_VOTE(int, uni)
HEDDLE_VOTE(unsigned, ballot)
#undef HEDDLE_VOTE

// Calls `DEFINE(type, its integer of equal size, that size, ...)` for each type that lanes can exchange.
#define HEDDLE_LANE_TYPES(DEFINE, ...)                            \
  DEFINE(int, unsigned, 32, __VA_ARGS__)                          \
  DEFINE(unsigned, unsigned, 32, __VA_ARGS__)                     \
  DEFINE(float, unsigned, 32, __VA_ARGS__)                        \
  DEFINE(long, unsigned long long, 64, __VA_ARGS__)               \
  DEFINE(unsigned long, unsigned long long, 64, __VA_ARGS__)      \
  DEFINE(long long, unsigned long long, 64, __VA_ARGS__)          \
  DEFINE(unsigned long long, unsigned long long, 64, __VA_ARGS__) \
  DEFINE(double, unsigned long long, 64, __VA_ARGS__)

// The control word holds the bits of a lane's number that name its segment, and the bound within that.
#define HEDDLE_SHUFFLE_OF(T, Bits, size, name, mode, Operand, bound)                                     \
  HEDDLE_DEVICE T name##_sync(unsigned members, T value, Operand operand, int width = warpSize) {        \
    const int control = (32 - width) << 8 | bound;                                                       \
    const Bits bits = __builtin_bit_cast(Bits, value);                                                   \
    Bits moved = 0;                                                                                      \
    for (int shift = 0; shift < size; shift += 32) {                                                     \
      moved |=                                                                                           \
          (Bits)(unsigned)__nvvm_shfl_sync_##mode##_i32(members, (int)(bits >> shift), operand, control) \
          << shift;                                                                                      \
    }                                                                                                    \
    return __builtin_bit_cast(T, moved);                                                                 \
  }                                                                                                      \
  HEDDLE_DEVICE T name(T value, Operand operand, int width = warpSize) {                                 \
    return name##_sync(__activemask(), value, operand, width);                                           \
  }
HEDDLE_LANE_TYPES(HEDDLE_SHUFFLE_OF, __shfl, idx, int, 31)
HEDDLE_LANE_TYPES(HEDDLE_SHUFFLE_OF, __shfl_up, up, unsigned, 0)
HEDDLE_LANE_TYPES(HEDDLE_SHUFFLE_OF, __shfl_down, down, unsigned, 31)
HEDDLE_LANE_TYPES(HEDDLE_SHUFFLE_OF, __shfl_xor, bfly, int, 31)
#undef HEDDLE_SHUFFLE_OF

#define HEDDLE_MATCH_OF(T, Bits, size, ...)                                                   \
  HEDDLE_DEVICE unsigned __match_any_sync(unsigned members, T value) {                        \
    return __nvvm_match_any_sync_i##size(members, __builtin_bit_cast(Bits, value));           \
  }                                                                                           \
  HEDDLE_DEVICE unsigned __match_all_sync(unsigned members, T value, int* agree) {            \
    return __nvvm_match_all_sync_i##size##p(members, __builtin_bit_cast(Bits, value), agree); \
  }
HEDDLE_LANE_TYPES(HEDDLE_MATCH_OF, )
#undef HEDDLE_MATCH_OF
#undef HEDDLE_LANE_TYPES

// Assembly, since the builtins need sm_80 and every machine here runs the instruction.
#define HEDDLE_REDUCE(T, operation, type)                                                                    \
  HEDDLE_DEVICE T __reduce_##operation##_sync(unsigned members, T value) {                                   \
    __asm__ volatile("redux.sync." #operation type " %0, %1, %2;" : "=r"(value) : "r"(value), "r"(members)); \
    return value;                                                                                            \
  }
HEDDLE_REDUCE(int, add, ".s32")
HEDDLE_REDUCE(int, min, ".s32")
HEDDLE_REDUCE(int, max, ".s32")
HEDDLE_REDUCE(unsigned, add, ".u32")
HEDDLE_REDUCE(unsigned, min, ".u32")
HEDDLE_REDUCE(unsigned, max, ".u32")
HEDDLE_REDUCE(unsigned, and, ".b32")
HEDDLE_REDUCE(unsigned, or, ".b32")
HEDDLE_REDUCE(unsigned, xor, ".b32")
#undef HEDDLE_REDUCE
