// min, max and abs, which CUDA offers for every arithmetic type.
#pragma once

#include "../qualifiers.h"

#define HEDDLE_INTEGER_PAIR(Result, min, max, A, B)                                                 \
  HEDDLE_HOST_DEVICE Result min(A a, B b) { return (Result)b < (Result)a ? (Result)b : (Result)a; } \
  HEDDLE_HOST_DEVICE Result max(A a, B b) { return (Result)a < (Result)b ? (Result)b : (Result)a; }

// With mixed signs the comparison is unsigned, as in C.
#define HEDDLE_INTEGERS(T)                                          \
  HEDDLE_INTEGER_PAIR(T, min, max, T, T)                            \
  HEDDLE_INTEGER_PAIR(unsigned T, min, max, unsigned T, unsigned T) \
  HEDDLE_INTEGER_PAIR(unsigned T, min, max, unsigned T, T)          \
  HEDDLE_INTEGER_PAIR(unsigned T, min, max, T, unsigned T)          \
  HEDDLE_DEVICE T abs(T a) { return a < 0 ? 0 - (unsigned T)a : a; }

#define HEDDLE_FLOAT_PAIR(Result, suffix, A, B)                                    \
  HEDDLE_HOST_DEVICE Result min(A a, B b) { return __builtin_fmin##suffix(a, b); } \
  HEDDLE_HOST_DEVICE Result max(A a, B b) { return __builtin_fmax##suffix(a, b); }

HEDDLE_INTEGERS(int)
HEDDLE_INTEGERS(long)
HEDDLE_INTEGERS(long long)
HEDDLE_INTEGER_PAIR(unsigned, umin, umax, unsigned, unsigned)
HEDDLE_INTEGER_PAIR(long long, llmin, llmax, long long, long long)
HEDDLE_INTEGER_PAIR(unsigned long long, ullmin, ullmax, unsigned long long, unsigned long long)
HEDDLE_FLOAT_PAIR(float, f, float, float)
HEDDLE_FLOAT_PAIR(double, , double, double)
HEDDLE_FLOAT_PAIR(double, , float, double)
HEDDLE_FLOAT_PAIR(double, , double, float)

#undef HEDDLE_FLOAT_PAIR
#undef HEDDLE_INTEGERS
#undef HEDDLE_INTEGER_PAIR

HEDDLE_DEVICE float abs(float a) { return __builtin_fabsf(a); }
HEDDLE_DEVICE double abs(double a) { return __builtin_fabs(a); }
HEDDLE_DEVICE long labs(long a) { return abs(a); }
HEDDLE_DEVICE long long llabs(long long a) { return abs(a); }

namespace std {
using ::abs;
using ::labs;
using ::llabs;
}  // namespace std
