// A machine's settings. config_schema.cpp gives each its key, unit, range and meaning.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "ptx/code/op.h"

namespace heddle::model {

struct GpuConfig {
  std::string name = "gtx480";
  std::string compute_capability = "2.0";  // reported to programs
  uint32_t sm_count = 15;                  // 1..256
  uint32_t clock_mhz = 700;
  uint32_t dispatch_latency = 20;  // core cycles, >= 1, each way between block dispatcher and an SM
  uint32_t launch_latency = 3500;  // core cycles from a launch to the dispatcher; only in elapsed_cycles
};

struct SmConfig {
  uint32_t warp_width = 32;  // 8, 16 or 32
  uint32_t partitions = 2;   // 1..16, each has one scheduler; max_warps divides evenly, at most 64 each
  uint32_t max_warps = 48;
  uint32_t max_blocks = 8;  // 1..64
  uint32_t max_block_threads = 1024;
  uint32_t registers = 32768;
  uint32_t max_thread_registers = 63;       // 16..255
  uint32_t register_granularity = 64;       // a warp's registers come in multiples; multiple of warp_width
  std::string scheduler = "gto";            // Registry<WarpScheduler>
  uint32_t active_warps = 6;                // two_level: size of each partition's active set
  std::string reconvergence = "stack";      // only "stack"
  std::string resource_management = "block";  // only "block"
  uint32_t alu_pipes = 2;                   // 1..partitions; fewer than partitions are shared
  uint32_t sfu_pipes = 1;                   // 1..partitions; special functions and divides
  uint32_t fp64_pipes = 0;                  // 0..partitions; with 0, FP64 runs on the sfu pipes
  uint32_t pipeline_latency = 6;            // cycles of operand collection and write-back added to each result
  uint32_t branch_latency = 4;              // cycles (>= 1) from a taken branch to its target's issue
  uint32_t barrier_latency = 4;             // cycles (>= 1) from the last arrival until the warps go on
  uint32_t instruction_bytes = 8;           // 4, 8 or 16
  uint32_t instruction_buffer_entries = 8;  // power of two; aligned instructions one fetch brings; fits a line
  uint32_t lsu_queue_entries = 2;           // >= 1; memory instructions the load/store unit holds
};

struct InstructionTiming {
  uint32_t latency;   // >= 1
  uint32_t interval;  // >= 1; cycles before the pipe takes the next warp
};

struct ScratchpadConfig {
  uint32_t bytes = 49152;
  uint32_t granularity = 128;  // a block's share comes in multiples
  uint32_t banks = 32;         // power of two, 1..64; 4 bytes wide
  uint32_t latency = 26;       // >= 1
};

// For every cache: bytes is a whole number of sets of `ways` lines; the set count need not be a power of two.
struct L1Config {
  uint32_t bytes = 16384;  // 0: no L1 array, every load goes to the L2
  uint32_t ways = 4;
  uint32_t latency = 35;            // >= 1
  bool sectored = false;            // a miss fetches only the sectors asked for, not the line
  std::string replacement = "lru";  // Registry<ReplacementPolicy>
  uint32_t mshr_entries = 64;       // 1..4096
  uint32_t mshr_merges = 8;         // >= 1; requests that one entry serves
  uint32_t store_buffer_entries = 64;  // 1..4096; lines, each held until the L2 acknowledges it
  uint32_t store_buffer_hold = 64;     // cycles an entry waits for further stores before it is written through
  uint32_t miss_queue_entries = 8;     // >= 1; packets waiting to enter the interconnect
};

struct ReadOnlyCacheConfig {
  uint32_t bytes;  // at least one set
  uint32_t ways;
  uint32_t mshr_entries;  // >= 1
};

struct InterconnectConfig {
  uint32_t clock_mhz = 700;
  uint32_t link_latency = 20;   // interconnect cycles, >= 1, to the switch and again from it
  uint32_t flit_bytes = 32;     // data a link moves in a cycle
  uint32_t queue_entries = 48;  // >= 1; packets at a link's far end, which are the sender's credits
};

struct L2Config {
  uint32_t clock_mhz = 700;
  uint32_t bytes = 786432;  // all slices together
  uint32_t slices = 12;     // 1..256, a multiple of dram.channels
  uint32_t ways = 8;
  uint32_t latency = 50;            // L2 cycles, >= 1
  uint32_t bytes_per_cycle = 32;    // a slice's data port
  std::string replacement = "lru";  // Registry<ReplacementPolicy>
  uint32_t request_entries = 128;   // >= 1; requests a slice holds, from arrival to reply
  uint32_t mshr_entries = 32;       // >= 1; DRAM reads a slice has in flight
  uint32_t writeback_entries = 32;  // >= 1; DRAM writes a slice has in flight
};

struct DramConfig {
  uint32_t clock_mhz = 924;  // command clock; the t_ values count its cycles
  uint32_t megabytes = 1536;
  uint32_t channels = 6;
  uint32_t bytes_per_cycle = 32;  // a channel's data bus; divides burst_bytes
  uint32_t burst_bytes = 64;      // power of two, >= memory.sector_bytes, <= memory.line_bytes
  uint32_t banks = 16;            // power of two, 1..64
  uint32_t bank_groups = 4;       // power of two, <= banks
  uint32_t row_bytes = 4096;      // power of two, >= memory.interleave_bytes
  uint32_t link_latency = 50;     // L2 cycles, >= 1, each way between a slice and its controller
  uint32_t queue_entries = 64;    // >= 1
  std::string scheduler = "fr_fcfs";  // Registry<DramScheduler>
  uint32_t t_ccd = 2;       // column to column
  uint32_t t_ccd_long = 3;  // the same, within a bank group
  uint32_t t_rrd = 6;
  uint32_t t_rcd = 12;
  uint32_t t_ras = 28;
  uint32_t t_rp = 12;
  uint32_t t_rc = 40;
  uint32_t t_cl = 12;
  uint32_t t_wl = 4;
  uint32_t t_wr = 12;
  uint32_t t_wtr = 5;  // end of write data to the next read command
  uint32_t t_rtp = 2;  // read to precharge
};

struct MemoryConfig {
  std::string protocol = "gpu";  // Registry<L1Cache>
  std::string ideal = "none";    // none, l1, l2
  bool flush_before_launch = false;
  uint32_t line_bytes = 128;        // 32, 64 or 128
  uint32_t sector_bytes = 32;       // power of two, 16..line_bytes
  uint32_t interleave_bytes = 256;  // power of two, >= line_bytes; consecutive bytes in one L2 slice
  bool hash_addresses = true;       // hash set, slice and bank indices, so strides do not pile up
  bool copies_fill_l2 = true;       // a copy to the device leaves its lines in the L2
  uint32_t copy_bytes_per_cycle = 8;  // host copies, per core cycle; only in elapsed_cycles
};

struct CompilerConfig {
  std::string frontend = "clang";  // only "clang"
  std::string arch = "sm_70";
  std::string flags;
};

/// How the host runs the model. None of these changes a result.
struct SimulatorConfig {
  bool skip_cycles = true;             // false: every component ticks on every cycle, in lock step
  std::string vector_target = "auto";  // ptx::select_vector_target
};

struct Config {
  GpuConfig gpu;
  SmConfig sm;
  /// Indexed by ptx::OpClass.
  std::array<InstructionTiming, ptx::kOpClassCount> instruction{{
      {1, 1}, {4, 1}, {4, 2}, {5, 1}, {13, 2}, {145, 8}, {4, 1}, {4, 1},
      {5, 1}, {39, 4}, {8, 8}, {330, 130}, {8, 8}, {4, 1}, {20, 2},
  }};
  ScratchpadConfig scratchpad;
  L1Config l1;
  ReadOnlyCacheConfig instruction_cache{2048, 4, 2};
  ReadOnlyCacheConfig constant_cache{8192, 2, 2};
  uint32_t constant_latency = 8;  // key constant_cache.latency; >= 1
  InterconnectConfig interconnect;
  L2Config l2;
  DramConfig dram;
  MemoryConfig memory;
  CompilerConfig compiler;
  SimulatorConfig simulator;
};

}  // namespace heddle::model
