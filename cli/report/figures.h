// What reports work out from a result.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/result/result.h"

namespace heddle::cli {

/// False for a functional run.
inline bool is_timed(const Result& result) { return result.total.cycles > 0; }

/// The stalls of such a program would only distract.
inline bool went_wrong(const Result& result) {
  using record::Status;
  return result.status == Status::kFault || result.status == Status::kDeadlock ||
         result.status == Status::kMismatch;
}

/// Whether some launches were timed and others were not.
inline bool is_sampled(const Result& result) {
  return is_timed(result) && result.functional_launch_count > 0;
}

/// Each instruction of a timed launch is one cycle in which a warp did not stall.
inline uint64_t timed_instructions(const model::Metrics& metrics, uint64_t functional_launches) {
  return functional_launches == 0 ? metrics.warp_instructions : metrics.warp_stalls[model::Stall::kNoStall];
}

/// Warp instructions a cycle, of the whole GPU.
inline double ipc(const Result& result) {
  return ratio(timed_instructions(result.total, result.functional_launch_count), result.total.cycles);
}
inline double ipc(const KernelResult& kernel) {
  return ratio(timed_instructions(kernel.metrics, kernel.functional_launch_count), kernel.metrics.cycles);
}
inline double peak_ipc(const model::Config& config) {
  return 1.0 * config.gpu.sm_count * config.sm.partitions * config.sm.issue_width;
}

inline double seconds(uint64_t cycles, const model::Config& config) {
  return ratio(cycles, config.gpu.clock_mhz * 1e6);
}
inline double seconds(const model::Metrics& metrics, const model::Config& config) {
  return seconds(metrics.cycles, config);
}
inline double elapsed_seconds(const Result& result) { return seconds(result.elapsed_cycles, result.config); }

/// In bytes.
inline uint64_t cpu_traffic(const Result& result) {
  return result.host_counters[model::HostCounter::kCpuBytesSent] +
         result.host_counters[model::HostCounter::kCpuBytesReceived];
}

/// The mean share of the warp slots that hold an unfinished warp.
inline double achieved_occupancy(const model::Metrics& metrics, const model::Config& config) {
  const uint64_t warp_cycles = metrics.warp_stalls.sum() - metrics.warp_stalls[model::Stall::kIdle];
  return ratio(ratio(warp_cycles, metrics.sm_cycles), config.sm.max_warps);
}

/// In gigabytes a second, while kernels run.
double dram_bandwidth(const model::Metrics& metrics, const model::Config& config);
inline double dram_bandwidth(const Result& result) { return dram_bandwidth(result.total, result.config); }
double peak_dram_bandwidth(const model::Config& config);
/// The one, as a share of the other.
inline double dram_load(const model::Metrics& metrics, const model::Config& config) {
  return ratio(dram_bandwidth(metrics, config), peak_dram_bandwidth(config));
}

/// Whether stalls hardly matter to a timed run.
inline bool mostly_issues(const Result& result) {
  return ratio(result.total.stalls[model::Stall::kNoStall], result.total.sm_cycles) >= 0.8;
}

/// Whether enough lanes are inactive to be worth a remark. Takes Metrics or an InstructionProfile.
bool is_divergent(const auto& counts, const model::Config& config) {
  return counts.warp_instructions > 0 && warp_efficiency(counts, config) < 0.75;
}

/// Cycles, or in a functional run instructions.
uint64_t cost(const KernelResult& kernel, const Result& result);
std::vector<const KernelResult*> kernels_by_cost(const Result& result);

enum class Measure : uint8_t { kStalls, kInstructions };

uint64_t cost(const LineResult& line, Measure measure);
/// Of all kernels, without their PTX. A line that is part of several counts once.
std::vector<LineResult> merged_lines(const Result& result);
/// Those of them that cost anything.
std::vector<LineResult> lines_by_cost(const Result& result, Measure measure);

/// "shared memory"
std::string limiter_in_words(const OccupancyResult& occupancy);

/// "bfs.cu:34"
std::string short_place(const LineResult& line);

/// "bfs.cu -- 4096"
std::string short_command(const Result& result);

}  // namespace heddle::cli
