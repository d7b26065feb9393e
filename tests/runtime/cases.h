// Runs the self-checking programs of the folder programs.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <string>

#include "runtime/host/files.h"
#include "tests/support/programs.h"

namespace heddle::test {

inline std::string program_path(const std::string& name) {
  return source_path("tests/runtime/programs/" + name);
}

/// "PROGRAM:LINE" for the line that ends in a comment.
inline std::string place_of(const std::string& comment, const std::string& program = "faults.cu") {
  const std::string text = read_file(program_path(program), 1 << 20);
  const std::string before = text.substr(0, text.find("// " + comment + "\n"));
  return program + ":" + std::to_string(std::ranges::count(before, '\n') + 1);
}

inline Outcome run_case(const std::string& program, const std::string& name, Heddle::Arguments options = {}) {
  options.insert(options.end(), {program_path(program), "--", name});
  return Heddle().run(options);
}

}  // namespace heddle::test
