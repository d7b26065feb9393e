#pragma once

#include <cstdio>
#include <cstdlib>

namespace heddle {

inline void require(bool holds, const char* rule) {
  if (holds) return;
  std::fprintf(stderr, "broken rule: %s\n", rule);
  std::abort();
}

}  // namespace heddle
