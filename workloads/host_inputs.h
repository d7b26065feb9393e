// Where the workloads get their sizes and their data.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

/// 24 bits, the same on every host.
inline uint32_t next_random() {
  static uint32_t state = 12345;
  state = state * 1664525u + 1013904223u;
  return state >> 8;
}

/// The first argument, or a later one, which must be positive.
inline int size_argument(int argc, char** argv, int usual, int place = 1) {
  const int size = argc > place ? std::atoi(argv[place]) : usual;
  if (size > 0) return size;
  std::puts("FAIL: the size must be positive");
  std::exit(1);
}

/// The part that the second argument names, or else all from 1 to `count`.
inline std::vector<int> chosen_parts(int argc, char** argv, int count) {
  std::vector<int> parts;
  for (int part = 1; part <= count; ++part) {
    if (argc <= 2 || std::atoi(argv[2]) == part) parts.push_back(part);
  }
  if (!parts.empty()) return parts;
  std::printf("FAIL: the second argument must be from 1 to %d\n", count);
  std::exit(1);
}
