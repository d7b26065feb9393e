// The frame of a self-checking program whose first argument names the case to run.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

#define CHECK(condition) \
  ((condition) ? (void)0 : (std::printf("FAIL %s:%d: %s\n", __FILE__, __LINE__, #condition), std::exit(1)))
#define OK(call) CHECK((call) == cudaSuccess)
/// The call fails with this code, which stays as the last error until it is fetched.
#define FAILS(call, code) (CHECK((call) == (code)), CHECK(cudaGetLastError() == (code)))

struct Case {
  const char* name;
  void (*run)();
};
#define CASE(function) \
  Case { #function, function }

inline int run_case(int argc, char** argv, std::initializer_list<Case> cases) {
  for (const Case& candidate : cases) {
    if (argc < 2 || std::strcmp(argv[1], candidate.name) != 0) continue;
    candidate.run();
    std::puts("PASS");
    return 0;
  }
  std::puts("FAIL: no such case");
  return 1;
}

template <class T>
T* allocate_zeroed(size_t count) {
  T* pointer = nullptr;
  OK(cudaMalloc(&pointer, count * sizeof(T)));
  OK(cudaMemset(pointer, 0, count * sizeof(T)));
  return pointer;
}

template <class T>
T fetch(const T* pointer) {
  T value{};
  OK(cudaMemcpy(&value, pointer, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}
