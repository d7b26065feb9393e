// A machine's settings. ConfigSchema gives each its key, unit, range and meaning.
// config_rules.cpp holds the conditions between them. The model may rely on both.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "ptx/code/op.h"

namespace heddle::model {

struct GpuConfig {
  std::string name = "gtx480";
  std::string compute_capability = "2.0";
  uint32_t sm_count = 15;
  uint32_t clock_mhz = 700;
  uint32_t dispatch_latency = 20;
  uint32_t launch_latency = 3500;
  uint32_t concurrent_kernels = 16;
  uint32_t copy_engines = 1;
};

struct SmConfig {
  uint32_t warp_width = 32;
  uint32_t partitions = 2;
  uint32_t max_warps = 48;
  uint32_t max_blocks = 8;
  uint32_t max_barrier_blocks = 0;
  uint32_t max_block_threads = 1024;
  uint32_t registers = 32768;
  uint32_t max_thread_registers = 63;
  uint32_t max_warp_registers = 0;
  uint32_t register_granularity = 64;
  std::string scheduler = "gto";
  uint32_t active_warps = 6;
  std::string reconvergence = "stack";
  uint32_t yield_polls = 8;
  std::string resource_management = "block";
  uint32_t warp_threshold = 0;
  bool dueling = false;
  uint32_t issue_width = 1;
  uint32_t pipe_lanes = 0;
  bool sfu_takes_alu_work = false;
  uint32_t alu_pipes = 2;
  uint32_t sfu_pipes = 1;
  uint32_t fp64_pipes = 0;
  uint32_t int_pipes = 0;
  uint32_t tensor_pipes = 0;
  uint32_t lsu_interval = 1;
  uint32_t register_banks = 0;
  uint32_t operand_collectors = 4;
  bool operand_reuse = false;
  uint32_t pipeline_latency = 6;
  uint32_t branch_latency = 4;
  uint32_t fall_through_latency = 1;
  uint32_t guard_latency = 0;
  uint32_t barrier_latency = 4;
  uint32_t barrier_interval = 0;
  uint32_t special_register_latency = 1;
  uint32_t instruction_bytes = 8;
  uint32_t instruction_buffer_entries = 8;
  uint32_t fetch_width = 1;
};

struct InstructionTiming {
  uint32_t latency;
  uint32_t interval;
  std::string pipe;
};

/// Of a scratchpad, and of a DRAM channel: a mask has a bit for each.
inline constexpr uint32_t kMostBanks = 64;

struct ScratchpadConfig {
  uint32_t bytes = 49152;
  uint32_t granularity = 128;
  uint32_t banks = 32;
  uint32_t latency = 26;
  uint32_t block_bytes = 0;
  bool opt_in = false;
};

struct DmaConfig {
  uint32_t queue_entries = 64;
};

struct StashConfig {
  uint32_t maps = 4;
  uint32_t translation_latency = 10;
};

struct CpuConfig {
  bool tracing = false;
  uint32_t clock_mhz = 2000;
  uint32_t cache_bytes = 32768;
  uint32_t cache_ways = 8;
  uint32_t latency = 1;
  uint32_t store_buffer_entries = 32;
};

struct L1Config {
  uint32_t bytes = 16384;
  uint32_t ways = 4;
  uint32_t latency = 35;
  bool sectored = false;
  bool shares_scratchpad = false;
  std::string global_loads = "all";
  std::string replacement = "lru";
  uint32_t mshr_entries = 64;
  uint32_t mshr_merges = 8;
  uint32_t store_buffer_entries = 64;
  uint32_t store_buffer_hold = 64;
  uint32_t miss_queue_entries = 8;
};

struct TextureConfig {
  uint32_t latency = 75;
  uint32_t lanes_per_cycle = 4;
};

struct ReadOnlyCacheConfig {
  uint32_t bytes;
  uint32_t ways;
  uint32_t mshr_entries;
};

struct InterconnectConfig {
  std::string topology = "crossbar";
  uint32_t mesh_columns = 4;
  uint32_t hop_latency = 3;
  uint32_t clock_mhz = 700;
  uint32_t link_latency = 20;
  uint32_t flit_bytes = 32;
  uint32_t queue_entries = 48;
};

struct L2Config {
  uint32_t clock_mhz = 700;
  uint32_t bytes = 786432;
  uint32_t slices = 12;
  uint32_t ways = 8;
  uint32_t latency = 50;
  uint32_t bytes_per_cycle = 32;
  std::string replacement = "lru";
  uint32_t request_entries = 128;
  uint32_t mshr_entries = 64;
  uint32_t writeback_entries = 32;
  uint32_t dirty_ways = 0;
};

struct LlcConfig {
  uint32_t bytes = 0;
  uint32_t ways = 16;
  uint32_t latency = 20;
  uint32_t bytes_per_cycle = 64;
};

struct DramConfig {
  uint32_t clock_mhz = 924;
  uint32_t megabytes = 1536;
  uint32_t channels = 6;
  uint32_t bytes_per_cycle = 32;
  uint32_t burst_bytes = 64;
  uint32_t banks = 16;
  uint32_t bank_groups = 4;
  uint32_t row_bytes = 4096;
  uint32_t link_latency = 50;
  uint32_t queue_entries = 64;
  std::string scheduler = "fr_fcfs";
  uint32_t write_batch = 1;
  uint32_t t_ccd = 2;
  uint32_t t_ccd_long = 3;
  uint32_t t_rrd = 6;
  uint32_t t_rcd = 12;
  uint32_t t_ras = 28;
  uint32_t t_rp = 12;
  uint32_t t_rc = 40;
  uint32_t t_cl = 12;
  uint32_t t_wl = 4;
  uint32_t t_wr = 12;
  uint32_t t_wtr = 5;
  uint32_t t_rtp = 2;
  uint32_t t_refi = 0;
  uint32_t t_rfc = 100;
};

struct MemoryConfig {
  std::string protocol = "gpu";
  std::string ideal = "none";
  bool flush_before_launch = false;
  uint32_t page_walk_latency = 0;
  uint32_t line_bytes = 128;
  uint32_t sector_bytes = 32;
  uint32_t interleave_bytes = 256;
  bool hash_addresses = true;
  bool copies_fill_l2 = true;
  uint32_t copy_bytes_per_cycle = 8;
};

/// An array's figure holds at a reference size; model/inspect/energy.cpp scales it to the real one.
struct EnergyConfig {
  double board_watts = 32.3;
  double sm_watts = 0.99;
  double sram_watts_per_mib = 6.1;
  double dynamic_scale = 15;
  double array_exponent = 0.5;
  double issue_pj = 40;
  double register_pj = 2;
  double texture_pj = 20;
  double instruction_cache_pj_per_byte = 2.5;
  double constant_cache_pj_per_byte = 2.5;
  double scratchpad_pj_per_byte = 2.5;
  double l1_pj_per_byte = 2.5;
  double l2_pj_per_byte = 2.5;
  double interconnect_pj_per_byte = 8;
  double dram_pj_per_byte = 102;
  double activate_pj_per_byte = 0.89;
  /// Indexed by ptx::OpClass.
  std::array<double, ptx::kOpClassCount> operation_pj{0.1, 0.1, 3.1, 3.2, 0.1, 30, 0.9, 3.7, 4.6,
                                                      30,  18,  150, 9,   0.9, 5,  3,   0.1, 24};
};

struct CompilerConfig {
  std::string frontend = "clang";
  std::string arch = "sm_70";
  std::string flags;
  std::string registers;
  bool expand_division = false;
  std::string coarsen = "off";
  std::string coarsen_level = "block";
  std::string coarsen_direction = "auto";
  uint32_t coarsen_stride = 0;
  std::string coarsen_model = "time";
  std::string ccc = "off";
  bool ccc_compress = true;
  bool ccc_early_loads = true;
  bool ccc_costliest_first = true;
  bool ccc_keep_occupancy = true;
  std::string work_group_functions = "tuned";
};

/// Which launches are timed; the others run functionally.
struct SamplingConfig {
  std::string kernels;
  std::string launches;
};

/// The blocks that also exist as Verilog.
enum class RtlBlock : uint8_t { kWarpManager, kWarpScheduler, kStallClassifier, kScratchpadArbiter };
inline constexpr std::array kRtlBlockNames{"warp_manager", "warp_scheduler", "stall_classifier",
                                           "scratchpad_arbiter"};

struct RtlConfig {
  /// Indexed by RtlBlock.
  std::array<std::string, kRtlBlockNames.size()> modes{"off", "off", "off", "off"};
  std::string directory;

  bool any_on() const { return modes != RtlConfig().modes; }
};

/// How the host runs the model. None of these changes a result.
struct SimulatorConfig {
  bool skip_cycles = true;
  std::string vector_target = "auto";
};

struct Config {
  GpuConfig gpu;
  SmConfig sm;
  /// Indexed by ptx::OpClass.
  std::array<InstructionTiming, ptx::kOpClassCount> instruction{{
      {1, 1, "int"},
      {4, 1, "int"},
      {4, 2, "alu"},
      {5, 1, "alu"},
      {13, 2, "int"},
      {145, 8, "sfu"},
      {4, 1, "alu"},
      {4, 1, "alu"},
      {5, 1, "alu"},
      {39, 4, "sfu"},
      {8, 8, "fp64"},
      {330, 130, "fp64"},
      {8, 8, "sfu"},
      {4, 1, "alu"},
      {20, 2, "alu"},
      {4, 1, "alu"},
      {4, 2, "alu"},
      {20, 16, "tensor"},
  }};
  ScratchpadConfig scratchpad;
  DmaConfig dma;
  StashConfig stash;
  L1Config l1;
  TextureConfig texture;
  ReadOnlyCacheConfig instruction_cache{2048, 4, 2};
  uint32_t instruction_prefetch_lines = 0;
  ReadOnlyCacheConfig constant_cache{8192, 2, 2};
  uint32_t constant_latency = 8;
  InterconnectConfig interconnect;
  L2Config l2;
  LlcConfig llc;
  DramConfig dram;
  MemoryConfig memory;
  CpuConfig cpu;
  EnergyConfig energy;
  CompilerConfig compiler;
  SamplingConfig sampling;
  RtlConfig rtl;
  SimulatorConfig simulator;
};

}  // namespace heddle::model
