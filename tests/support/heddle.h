// Runs the built command as a user would. Link heddle_test_command.
//
//   const Heddle heddle;
//   const Outcome run = heddle.run({"-s", "gpu.sm_count=1", source_path("tests/x/chain.cu"), "--", "64"});
//   ASSERT_EQ(run.exit_code, 0) << run;
//   EXPECT_EQ(run.result["total"]["cycles"], 100);
//
// The compile cache knows a source by its path, so one that is part of the project compiles only once.
#pragma once

#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <ostream>
#include <string>
#include <vector>

#include "runtime/host/process.h"
#include "tests/support/scratch.h"

namespace heddle::test {

struct Outcome {
  int exit_code = 0;
  std::string out;
  std::string err;
  nlohmann::json result;  ///< heddle-out/result.json, or null if there is none
};

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

/// The command runs in this scratch folder, with its compile cache in the build tree.
class Heddle : public Scratch {
 public:
  using Arguments = std::vector<std::string>;

  Heddle();

  /// `heddle ARGUMENTS`
  Outcome call(const Arguments& arguments) const;
  /// `heddle run ARGUMENTS`
  Outcome run(Arguments arguments) const;

  /// The two halves of `call`, for a test that acts in between.
  std::unique_ptr<Process> start(const Arguments& arguments) const;
  Outcome finish(Process& process) const;

  std::string executable;
  std::map<std::string, std::string> environment;
  std::string input;

 private:
  Scratch streams_;
};

}  // namespace heddle::test
