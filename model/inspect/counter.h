// The events that the model counts.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "model/system/config.h"
#include "ptx/code/op.h"

namespace heddle::model {

enum class Counter : uint8_t {
  // Counted for each instruction, and so for each source line.
  kLoadInstructions,
  kLoadTransactions,
  kStoreInstructions,
  kStoreTransactions,
  kAtomicInstructions,
  kAtomicTransactions,
  kScratchpadAccesses,
  kScratchpadConflicts,
  kConstantAccesses,
  kDivergentBranches,
  kL1Hits,
  kL1Merges,
  kL1Misses,
  kL2LoadMisses,
  kConstantMisses,
  kTextureInstructions,
  kTextureTransactions,
  kTensorInstructions,
  kRegisterConflicts,
  kScratchpadPasses,
  kDmaBytes,
  kDmaRequests,
  kStashAccesses,
  kStashHits,
  kStashMisses,
  kScratchpadStores,
  kBarriers,
  // Counted for each launch only.
  kBlocks,
  kPartialBlocks,
  kWarps,
  kInstructionMisses,
  kStoreMerges,
  kRequestFlits,
  kReplyFlits,
  kFlitHops,
  kL1WriteBacks,
  kL2Registrations,
  kL2Forwards,
  kL2Accesses,
  kL2Sectors,
  kL2Misses,
  kLlcHits,
  kLlcMisses,
  kDramReadBytes,
  kDramWriteBytes,
  kDramActivates,
  kDramRowHits,
  kRegisterReads,
  kRegisterWrites,
  kRtl,                                            ///< the first of two for each RtlBlock
  kOperations = kRtl + 2 * kRtlBlockNames.size(),  ///< the first of one for each ptx::OpClass
};

constexpr Counter operations_of(ptx::OpClass op_class) {
  return static_cast<Counter>(static_cast<size_t>(Counter::kOperations) + static_cast<size_t>(op_class));
}

constexpr Counter cycles_checked_of(RtlBlock block) {
  return static_cast<Counter>(static_cast<size_t>(Counter::kRtl) + 2 * static_cast<size_t>(block));
}

constexpr Counter mismatches_of(RtlBlock block) {
  return static_cast<Counter>(static_cast<size_t>(cycles_checked_of(block)) + 1);
}

struct CounterInfo {
  std::string_view key;
  std::string_view meaning;
};

/// Indexed by Counter.
inline constexpr auto kCounters = std::to_array<CounterInfo>({
    {"load.instructions", "Warp instructions that load from global or local memory."},
    {"load.transactions", "Cache lines that those loads touch, after coalescing."},
    {"store.instructions", "Warp instructions that store to global or local memory."},
    {"store.transactions", "Cache lines that those stores touch, after coalescing."},
    {"atomic.instructions", "Warp instructions that are atomics on global memory."},
    {"atomic.transactions", "Cache lines that those atomics touch, after coalescing."},
    {"scratchpad.accesses", "Warp instructions that access shared memory."},
    {"scratchpad.bank_conflicts", "Passes through the banks beyond those that the accesses' width needs."},
    {"constant_cache.accesses", "Distinct addresses that warp instructions read from constant memory."},
    {"branch.divergent", "Branches at which a warp's active lanes went both ways."},
    {"l1.hits", "Load transactions that hit in the L1."},
    {"l1.merges", "Load transactions that joined an outstanding miss."},
    {"l1.misses", "Load transactions that went to the L2, volatile ones included."},
    {"l2.load_misses", "Those of l1.misses that missed there too."},
    {"constant_cache.misses", "Constant accesses that did not hit."},
    {"texture.instructions", "Warp instructions that sample a texture."},
    {"texture.transactions", "Cache lines that their texels lie in."},
    {"tensor.instructions", "Warp instructions that are steps of a matrix multiply-accumulate."},
    {"registers.bank_conflicts", "Cycles by which operands were late because their bank was being read."},
    {"scratchpad.passes", "Passes through the banks of shared memory, conflicts included."},
    {"dma.bytes", "Bytes that DMA and cp.async moved between global and shared memory."},
    {"dma.requests", "Cache lines that those transfers touch."},
    {"stash.accesses", "Those of scratchpad.accesses that lie in a mapped tile."},
    {"stash.hits", "Lines of their loads and stores that the stash served by itself."},
    {"stash.misses", "Lines of them that needed a global address, to fetch, own or write through."},
    {"scratchpad.stores", "Those of scratchpad.accesses that are stores."},
    {"barrier.instructions", "Arrivals of warps at a block's barriers."},
    {"dispatch.blocks", "Thread blocks started."},
    {"dispatch.partial_blocks", "Those of them that started with only some of their warps."},
    {"dispatch.warps", "Warps started."},
    {"instruction_cache.misses", "Lines of code fetched from the L2."},
    {"store_buffer.merges", "Store transactions that joined a buffered line."},
    {"interconnect.request_flits", "Flits from the cores to the L2."},
    {"interconnect.reply_flits",
     "Flits from the L2 to the cores, and those in which an L1 answers a forward."},
    {"interconnect.flit_hops", "Links between a mesh's routers that flits crossed."},
    {"l1.write_backs", "Lines whose owned words an L1 gave back to make room."},
    {"l2.registrations", "Requests to own words."},
    {"l2.forwards", "Requests and recalls that the L2 sent on to an owner."},
    {"l2.accesses", "Requests of all kinds that the L2 served."},
    {"l2.sectors", "Sectors that those requests covered."},
    {"l2.misses", "Requests that waited for DRAM or the last-level cache."},
    {"llc.hits", "Reads and write-backs of the L2 that the last-level cache served by itself."},
    {"llc.misses", "Reads that it passed on to DRAM."},
    {"dram.read_bytes", "Bytes of read bursts."},
    {"dram.write_bytes", "Bytes of write bursts."},
    {"dram.activates", "Rows opened."},
    {"dram.row_hits", "Requests served from a row that an earlier request had opened."},
    {"registers.reads", "32-bit registers that active lanes read."},
    {"registers.writes", "32-bit registers that active lanes wrote."},
    {"rtl.warp_manager.cycles_checked", "Cycles of its Verilog that were checked, summed over the SMs."},
    {"rtl.warp_manager.mismatches", "1 if a mismatch there stopped the run."},
    {"rtl.warp_scheduler.cycles_checked",
     "Cycles of its Verilog that were checked, summed over the partitions."},
    {"rtl.warp_scheduler.mismatches", "1 if a mismatch there stopped the run."},
    {"rtl.stall_classifier.cycles_checked", "Cycles of its Verilog that were checked, summed over the SMs."},
    {"rtl.stall_classifier.mismatches", "1 if a mismatch there stopped the run."},
    {"rtl.scratchpad_arbiter.cycles_checked",
     "Cycles of its Verilog that were checked, summed over the SMs."},
    {"rtl.scratchpad_arbiter.mismatches", "1 if a mismatch there stopped the run."},
    {"operations.simple", "Active lanes of moves, logic, shifts, comparisons, selections and votes."},
    {"operations.int_add", "Active lanes of integer addition and subtraction."},
    {"operations.int_multiply", "Active lanes of integer multiplication."},
    {"operations.int_multiply_add", "Active lanes of integer multiply-add."},
    {"operations.int_min_max", "Active lanes of integer minimum and maximum."},
    {"operations.int_divide", "Active lanes of integer division and remainder, unless expanded."},
    {"operations.fp32_add", "Active lanes of FP32 addition."},
    {"operations.fp32_multiply", "Active lanes of FP32 multiplication."},
    {"operations.fp32_fma", "Active lanes of FP32 fused multiply-add."},
    {"operations.fp32_divide", "Active lanes of FP32 division and square root, unless expanded."},
    {"operations.fp64", "Active lanes of FP64 arithmetic."},
    {"operations.fp64_divide", "Active lanes of FP64 division and square root, unless expanded."},
    {"operations.special_function", "Active lanes of the approximate instructions."},
    {"operations.convert", "Active lanes of floating-point conversions."},
    {"operations.shuffle", "Active lanes of warp shuffles."},
    {"operations.fp16", "Active lanes of half and bfloat16 arithmetic."},
    {"operations.bit_count", "Active lanes of population count, leading-bit search and reversal."},
    {"operations.tensor", "Active lanes of steps of a matrix product."},
});
inline constexpr size_t kCounterCount = kCounters.size();
inline constexpr size_t kLineCounterCount = static_cast<size_t>(Counter::kBlocks);
static_assert(kCounterCount == static_cast<size_t>(Counter::kOperations) + ptx::kOpClassCount);

}  // namespace heddle::model
