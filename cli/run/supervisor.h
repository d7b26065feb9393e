// Sees the user's program through to its end, whatever signals arrive.
#pragma once

#include <chrono>
#include <csignal>
#include <functional>
#include <string>

#include "runtime/host/process.h"

namespace heddle::cli {

/// How long an interrupted program has to end by itself before it is killed.
inline constexpr std::chrono::seconds kGracePeriod{3};

struct Ending {
  Exit exit;
  int interruption = 0;  ///< the signal that asked the command to stop, if any
};

/// Calls `tick` a few times a second. A request to stop goes on to the program. Such signals stay blocked
/// afterwards, so that the result gets written.
Ending supervise(const Command& program, Process::Streams streams, const std::function<void()>& tick);

/// Blocks SIGCHLD and the requests to stop that are not ignored, and returns them for sigtimedwait.
sigset_t block_signals();

/// "signal 9 (Killed)"
std::string describe_signal(int signal);

/// Whether a signal is somebody's request to stop, rather than the sign of a crash.
bool is_interruption(int signal);

}  // namespace heddle::cli
