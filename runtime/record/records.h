// What passes between the command and the runtime, through the journal of a run.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "model/inspect/host_counter.h"
#include "model/inspect/profile.h"
#include "model/system/launch.h"
#include "ptx/code/program.h"
#include "rtl/cosim/setup.h"
#include "runtime/record/status.h"

namespace heddle::record {

/// The journal's first record, and the command's only one.
struct SettingsRecord {
  std::vector<std::pair<std::string, std::string>> config;  ///< each key, and its value as text
  bool functional = false;
  uint64_t max_cycles = 0;
  bool wants_progress = false;
  model::TraceWindow trace;
  rtl::Setup rtl;
};

/// A process has begun to use a GPU of its own. An earlier one may have had the same id.
struct JoinRecord {};

/// A process's kernels are numbered in the order of these records.
struct KernelRecord {
  std::string name;
  uint32_t registers = 0;
  uint32_t shared_bytes = 0;  ///< static
  uint32_t local_bytes = 0;
  uint32_t spill_bytes = 0;
  std::vector<ptx::PassReport> passes;
  std::vector<std::string> files;
  std::vector<ptx::Origin> origins;
  std::vector<ptx::PtxInstruction> ptx;
  std::string compiler{};  ///< if it was compiled inside the program
};

struct LaunchRecord {
  uint32_t kernel = 0;
  uint64_t number = 0;
  uint32_t stream = 0;
  bool functional = false;
  bool others_running = false;
  ptx::LaunchShape shape;
  uint32_t blocks_per_sm = 0;
  uint32_t warps_per_sm = 0;
  std::string limiter;
  uint32_t peak_warps_per_sm = 0;
  uint64_t start_cycle = 0;
  model::Metrics metrics;
  std::vector<std::pair<uint32_t, model::InstructionProfile>>
      ops;  ///< those that saw anything, by program counter
  std::vector<model::StallSample> new_history;
  // These two are left empty if the process has had a longer launch of the kernel.
  std::vector<model::StallSample> history{};
  model::SlotHistory slots{};
  std::vector<model::TraceEvent> trace;
};

inline void accumulate(model::InstructionProfile& sum, const model::InstructionProfile& part) {
  sum.warp_instructions += part.warp_instructions;
  sum.thread_instructions += part.thread_instructions;
  sum.stalls += part.stalls;
  sum.counters += part.counters;
}

struct ProgressRecord {
  uint32_t kernel = 0;
  uint64_t blocks = 0;
  model::LaunchProgress progress;
};

struct CheckpointRecord {
  uint64_t elapsed_cycles = 0;
  uint64_t output_digest = 0;
  model::HostCounters host_counters{};
};

struct FailureRecord {
  Status status = Status::kOk;
  std::string diagnosis;
};

using Record = std::variant<SettingsRecord, JoinRecord, KernelRecord, LaunchRecord, ProgressRecord,
                            CheckpointRecord, FailureRecord>;

/// A record, and who wrote it: a script may start several CUDA programs, even at once.
struct Entry {
  uint32_t process = 0;
  Record record;
};

}  // namespace heddle::record
