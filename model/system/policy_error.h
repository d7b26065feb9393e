#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>

namespace heddle::model {

/// For a mistake in a policy's code. That may show before main(), or within SystemC, where nothing can catch.
[[noreturn, gnu::cold]] inline void stop_for_policy(const std::string& name, const char* mistake) {
  std::fprintf(stderr, "heddle: the policy %s %s\n", name.c_str(), mistake);
  std::abort();
}

}  // namespace heddle::model
