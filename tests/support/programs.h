// For tests that run self-checking programs. Link heddle_test_command.
#pragma once

#include <gmock/gmock.h>

#include <string>

#include "tests/support/heddle.h"

namespace heddle::test {

MATCHER(Passes, "prints PASS, exits with 0 and has the status ok") {
  return arg.out == "PASS\n" && arg.exit_code == 0 && arg.result["status"] == "ok";
}

inline bool has_nvcc() { return find_program("nvcc").has_value(); }

/// Its parameter is the value of compiler.frontend.
class FrontEndTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "nvcc" && !has_nvcc()) GTEST_SKIP() << "there is no nvcc";
  }

  Outcome run(Heddle::Arguments arguments) const {
    arguments.insert(arguments.begin(), {"-s", "compiler.frontend=" + GetParam()});
    return Heddle().run(arguments);
  }
};

#define HEDDLE_WITH_EACH_FRONT_END(suite)                             \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values("clang", "nvcc"), \
                           [](const auto& front_end) { return front_end.param; })

}  // namespace heddle::test
