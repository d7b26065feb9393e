// Runs the self-checking programs of the folder programs.
#pragma once

#include <gmock/gmock.h>

#include <string>

#include "tests/support/heddle.h"

namespace heddle::test {

inline std::string program_path(const std::string& name) {
  return source_path("tests/runtime/programs/" + name);
}

inline Outcome run_case(const std::string& program, const std::string& name, Heddle::Arguments options = {}) {
  options.insert(options.end(), {program_path(program), "--", name});
  return Heddle().run(options);
}

MATCHER(Passes, "prints PASS, exits with 0 and has the status ok") {
  return arg.out == "PASS\n" && arg.exit_code == 0 && arg.result["status"] == "ok";
}

}  // namespace heddle::test
