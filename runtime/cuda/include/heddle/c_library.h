// The parts of the C library that device code may call, beside the host's.
#pragma once

#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "qualifiers.h"

// These become calls to the system functions of PTX; clang turns printf into vprintf.
extern "C" {
__device__ int printf(const char* format, ...);
__device__ void* malloc(size_t bytes);
__device__ void free(void* pointer);
__device__ void __assertfail(const char* condition, const char* file, unsigned line, const char* function,
                             size_t character_bytes);
}

HEDDLE_DEVICE void __assert_fail(const char* condition, const char* file, unsigned line,
                                 const char* function) {
  __assertfail(condition, file, line, function, sizeof(char));
}

HEDDLE_DEVICE void* memcpy(void* to, const void* from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}
HEDDLE_DEVICE void* memset(void* to, int value, size_t bytes) { return __builtin_memset(to, value, bytes); }

// These bring the functions above into std, so they come last.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
