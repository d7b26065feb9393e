#pragma once

#include <list>
#include <optional>
#include <string>
#include <vector>

#include "runtime/host/process.h"
#include "tests/support/scratch.h"

namespace heddle::test {

/// Moves this process for good to a network that has only loopback. Returns why not, if it cannot.
std::optional<std::string> enter_private_network();

/// A real Slurm with one node, for a process in a private network. All its daemons and jobs end with it.
class Cluster {
 public:
  /// The name of a program that it needs and that is not installed.
  static std::optional<std::string> missing_program();

  /// Its partition, "small", takes jobs but starts none until it is set UP.
  explicit Cluster(int max_array_size);

  /// For SLURM_CONF.
  std::string config() const { return files_.path("slurm.conf"); }

  /// What one of Slurm's commands prints.
  std::string ask(const std::vector<std::string>& command) const;
  std::string logs() const { return files_.read("log"); }

 private:
  void start_daemon(std::vector<std::string> command);

  Scratch files_;
  Reaper reaper_;
  std::list<Process> daemons_;
};

}  // namespace heddle::test
