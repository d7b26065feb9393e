// Talks to Slurm through sbatch, squeue and scontrol, with no shell in between.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "runtime/host/words.h"

namespace heddle::cli {

struct SlurmTask {
  std::string job_name;
  std::string job_id;  ///< of its array
  size_t index = 0;
  std::string state;   ///< as squeue spells it
  std::string reason;  ///< likewise

  bool has_ended() const;
  /// Whether it waits for something other than its turn, which may never come to pass.
  bool is_held_up() const;
};

/// Failures are std::runtime_error, and quote what Slurm said.
class SlurmClient {
 public:
  /// Checks that the commands are there.
  explicit SlurmClient(Words sbatch_options);

  /// The most tasks that one array may have.
  size_t array_limit() const;

  /// Runs `script`, a file and its arguments, as the tasks 0 to size - 1. Returns Slurm's words if it refuses
  /// in a way that a smaller array or an emptier queue might avoid.
  std::optional<std::string> submit(const std::string& job_name, size_t size, const Words& script) const;

  /// This user's array tasks, with those that have ended lately.
  std::vector<SlurmTask> queue() const;

 private:
  Words sbatch_options_;
};

/// Refuses what is not one long option, or would take the tasks out of the sweep's hands.
void check_sbatch_option(const std::string& option, const std::string& place);

}  // namespace heddle::cli
