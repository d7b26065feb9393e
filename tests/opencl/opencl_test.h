#pragma once

#include "runtime/host/words.h"
#include "tests/model/programs/program_test.h"
#include "tests/support/programs.h"

namespace heddle::test {

using testing::HasSubstr;

inline Outcome on_gen9(const Words& settings, Words target) {
  target.insert(target.begin(), {"-c", "gen9"});
  return run_with(settings, target);
}

/// Runs the kernel k(global int* p, local int* scratch), whose body starts on line 2 of k.cl. The output is
/// the sum of p, which starts as 0, 1, 2, ...
inline Outcome run_kernel(const std::string& body, int items, int group, Words options = {}) {
  const Heddle heddle;
  heddle.write("k.cl",
               "kernel void k(global int* p, local int* scratch) { const int i = get_global_id(0), l = "
               "get_local_id(0);\n" +
                   body + "\n}");
  options.insert(options.end(), {"-c", "gen9", HEDDLE_OPENCL_PROGRAMS, "--", "file", "k.cl",
                                 std::to_string(items), std::to_string(group)});
  return heddle.run(options);
}

}  // namespace heddle::test
