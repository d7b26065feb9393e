// Runs other programs, with no shell in between. No child outlives this process.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace heddle {

struct Command {
  std::vector<std::string> arguments;                ///< the first is a path, or a name to find on PATH
  std::map<std::string, std::string> environment{};  ///< on top of our own
  /// A process group of its own, which the terminal's signals do not reach and which ends with the child.
  bool leads_group = false;
};

struct Exit {
  int code = 0;    ///< as a shell gives it: the program's own, or 128 plus the signal
  int signal = 0;  ///< the one that ended the program, if any
  double cpu_seconds = 0;
  uint64_t peak_rss_bytes = 0;
};

class Process {
 public:
  /// The descriptors that become the child's standard streams.
  struct Streams {
    int input = 0, output = 1, error = 2;
  };

  /// Throws std::runtime_error if the program cannot be started.
  Process(const Command& command, Streams streams);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  /// Kills a child that is still running.
  ~Process();

  void send(int signal) const;
  Exit wait();
  /// Empty while the child runs.
  std::optional<Exit> poll();

 private:
  std::optional<Exit> reap(int options);

  pid_t pid_ = 0;
  bool leads_group_;
  std::optional<Exit> exit_;
};

struct Captured {
  Exit exit;
  std::string output;  ///< standard output and error together
};

/// Runs a tool to its end, with no input. Throws std::runtime_error if it cannot be started.
Captured run_captured(const Command& command);

/// While this exists, descendants whose parents end become our children. Its end kills all our descendants.
class Reaper {
 public:
  Reaper();
  Reaper(const Reaper&) = delete;
  Reaper& operator=(const Reaper&) = delete;
  ~Reaper();
};

/// Empty if it is not set.
std::string_view environment_variable(const char* name);

/// The first executable file of that name on PATH.
std::optional<std::string> find_program(const std::string& name);

/// The executable or shared library that holds this code.
std::string own_binary();

}  // namespace heddle
