// The math library of device code. cuda_runtime.h includes this before any standard header.
//
// <cmath> makes its float overloads constexpr, which clang would compile for the device too, into calls
// that nothing serves. It leaves them to the host if a system header has declared device overloads first.
#pragma once
#pragma clang system_header

#include "math/min_max.h"
#include "math/overloads.h"
//
#include <math.h>
