// Runs the compilers and linkers of a build, and passes on what they say.
#pragma once

#include <string>

#include "runtime/host/process.h"
#include "runtime/host/words.h"

namespace heddle::cli {

class ToolRunner {
 public:
  struct Manner {
    bool echoes = false;  ///< shows each command
    bool holds = false;   ///< keeps the tools' output until `release`, for a build that may be abandoned
  };

  explicit ToolRunner(Manner manner) : manner_(manner) {}

  /// Throws std::runtime_error with the message `failure` unless the tool succeeds.
  void run(const Words& command, const std::string& failure) { conclude(attempt(command), failure); }

  /// The two halves of `run`.
  Captured attempt(const Words& command) const;
  void conclude(const Captured& tool, const std::string& failure);

  void release();

 private:
  Manner manner_;
  std::string held_;
};

}  // namespace heddle::cli
