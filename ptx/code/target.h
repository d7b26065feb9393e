// The machine, as far as compilation depends on it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "ptx/code/op.h"

namespace heddle::ptx {

/// What an optimising assembler knows about an SM. Times are in cycles.
struct Microarchitecture {
  std::array<uint32_t, kOpClassCount> latencies{};  ///< from issue to result
  uint32_t issue_interval = 1;                      ///< between a warp's simple instructions
  uint32_t shared_latency = 0;
  uint32_t global_latency = 0;  ///< of a hit in the L2

  uint32_t partitions = 1;
  uint32_t register_step = 1;  ///< a thread gets registers in multiples of this
  uint32_t register_banks = 0;
  bool operand_reuse = false;
  bool has_integer_pipe = false;     ///< beside the one that multiplies
  bool independent_threads = false;  ///< lanes reconverge at explicit barriers
  bool expands_division = false;
  bool has_scalar_operations = false;  ///< an instruction can work on single lanes of its registers
};

/// What passes know besides, to estimate a kernel's time.
struct Pace {
  struct Pipe {
    uint8_t kind = 0;     ///< classes of one kind share their pipes
    double interval = 1;  ///< between an SM's instructions
  };

  std::array<Pipe, kOpClassCount> pipes{};
  uint32_t access_interval = 1;  ///< between an SM's memory instructions
  uint32_t dram_latency = 0;
  uint32_t branch_latency = 0;
  uint32_t barrier_latency = 0;
  uint32_t block_latency = 0;  ///< from the end of a block to the start of the next in its place
  uint32_t ops_per_fetch = 1;  ///< that one miss in the instruction cache brings
  double dram_bytes_per_cycle = 1;
};

struct Target {
  uint32_t warp_width = kMaxLanes;
  uint32_t sm_count = 1;
  uint32_t warps_per_sm = 48;
  uint32_t blocks_per_sm = 8;
  uint32_t barrier_blocks_per_sm = UINT32_MAX;  ///< of a kernel that has a barrier
  uint32_t shared_bytes_per_sm = 49152;
  uint32_t shared_bytes_per_block = 49152;  ///< without opting in to more
  uint32_t shared_step = 1;                 ///< a block gets shared memory in multiples of this
  uint32_t registers_per_sm = 32768;
  uint32_t max_registers = 63;  ///< for each thread; lowered by the caller until the launch's block fits
  /// The kernel takes exactly max_registers, whatever it needs or asks for.
  bool fixes_registers = false;
  /// Without it, the code keeps the PTX's arithmetic and order, so that its cycles can be counted by hand.
  std::optional<Microarchitecture> microarchitecture{};
  Pace pace{};
};

}  // namespace heddle::ptx
