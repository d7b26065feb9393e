// The math library of device code. cuda_runtime.h includes this before any standard header.
#pragma once

#include "qualifiers.h"

#define HEDDLE_MIN_MAX(T)                                      \
  HEDDLE_HOST_DEVICE T min(T a, T b) { return b < a ? b : a; } \
  HEDDLE_HOST_DEVICE T max(T a, T b) { return a < b ? b : a; }
HEDDLE_MIN_MAX(int)
HEDDLE_MIN_MAX(unsigned)
#undef HEDDLE_MIN_MAX

#include <math.h>
