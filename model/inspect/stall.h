// The labels that the stall inspector gives to cycles.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace heddle::model {

enum class Stall : uint8_t {
  kNoStall,
  kIdle,
  kControl,
  kSynchronization,
  kComputeData,
  kComputeStructural,
  kDataL1,
  kDataL1Coalescing,
  kDataL2,
  kDataRemoteL1,
  kDataLlc,
  kDataMainMemory,
  kDataScratchpad,
  kDataConstantCache,
  kMshrFull,
  kStoreBufferFull,
  kBankConflict,
  kPendingRelease,
  kPendingDma,
  kLsuBusy,
  kNetworkFull,
};

struct StallInfo {
  std::string_view key;
  std::string_view meaning;
};

/// Indexed by Stall.
inline constexpr auto kStalls = std::to_array<StallInfo>({
    {"no_stall", "An instruction issued."},
    {"idle", "There was no unfinished warp."},
    {"control", "The next instruction was not yet fetched, after a taken branch or a cache miss."},
    {"synchronization", "Waiting at a barrier or a fence."},
    {"compute_data", "Waiting for the result of an arithmetic instruction."},
    {"compute_structural", "The pipe was busy, or another warp took the issue slot."},
    {"memory_data.l1", "Waiting for a load that hit in the L1."},
    {"memory_data.l1_coalescing", "Waiting for a load that joined another load's miss."},
    {"memory_data.l2", "Waiting for a load or atomic that the L2 served."},
    {"memory_data.remote_l1", "Waiting for a load that another core's L1 served."},
    {"memory_data.llc",
     "Waiting for a load or atomic that missed in the L2, and hit in the last-level cache."},
    {"memory_data.main_memory", "Waiting for a load or atomic that missed in every cache."},
    {"memory_data.scratchpad", "Waiting for a load or atomic in shared memory."},
    {"memory_data.constant_cache", "Waiting for a load that hit in the constant cache."},
    {"memory_structural.mshr_full", "The load/store unit was blocked: no miss register was free."},
    {"memory_structural.store_buffer_full", "The load/store unit was blocked: the store buffer was full."},
    {"memory_structural.bank_conflict", "The load/store unit was replaying a shared-memory bank conflict."},
    {"memory_structural.pending_release",
     "The load/store unit was blocked: a fence was draining the stores."},
    {"memory_structural.pending_dma", "The load/store unit was blocked: a DMA transfer had not finished."},
    {"memory_structural.lsu_busy", "The load/store unit was working through a scattered or wide access."},
    {"memory_structural.network_full", "The load/store unit was blocked: the interconnect pushed back."},
});
inline constexpr size_t kStallCount = kStalls.size();
static_assert(kStallCount == static_cast<size_t>(Stall::kNetworkFull) + 1);

/// The labels without their sub-classes. For a cycle in which nothing issues, an earlier one wins.
enum class StallClass : uint8_t {
  kMemoryStructural,
  kMemoryData,
  kSynchronization,
  kComputeStructural,
  kComputeData,
  kControl,
  kIdle,
  kNoStall,
};

/// Indexed by StallClass. A label's key starts with that of its class.
inline constexpr auto kStallClasses =
    std::to_array<std::string_view>({"memory_structural", "memory_data", "synchronization",
                                     "compute_structural", "compute_data", "control", "idle", "no_stall"});
inline constexpr size_t kStallClassCount = kStallClasses.size();
static_assert(kStallClassCount == static_cast<size_t>(StallClass::kNoStall) + 1);

}  // namespace heddle::model
