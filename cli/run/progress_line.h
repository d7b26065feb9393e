#pragma once

#include <chrono>

#include "cli/run/collector.h"

namespace heddle::cli {

/// A line on standard error, which must be a terminal. It appears once a run has taken a second.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { erase(); }

  /// Takes the line away if nothing has moved, since the program may then be talking to its user.
  void show(const Progress& progress);

 private:
  void erase();

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point last_change_ = start_;
  uint64_t last_work_ = 0;
  bool visible_ = false;
};

}  // namespace heddle::cli
