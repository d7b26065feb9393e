#include "cli/advise/hardware_cost.h"

#include <future>
#include <stdexcept>

#include <cmath>
#include "cli/report/text.h"
#include "cli/rtl/synthesis.h"

namespace heddle::cli {
namespace {

constexpr int64_t kByte = 8, kWord = 32;
constexpr int64_t kTag = 48;          // a line's address and state
constexpr int64_t kDestination = 16;  // a warp and its register
constexpr int64_t kBlockSlot = 128;   // its place in the grid, its resources and its barrier

/// Like designs map to areas that differ by this share.
constexpr double kMapperNoise = 0.02;

int64_t cache_bits(int64_t bytes, const model::Config& config) {
  return bytes * kByte + bytes / config.memory.line_bytes * kTag;
}

int64_t sm_bits(const model::Config& config) {
  const model::L1Config& l1 = config.l1;
  const int64_t miss_register = kTag + l1.mshr_merges * (kDestination + config.sm.warp_width);
  const int64_t buffered_line = kTag + config.memory.line_bytes * (kByte + 1);
  return config.sm.registers * kWord + config.scratchpad.bytes * kByte + config.sm.max_blocks * kBlockSlot +
         cache_bits(l1.bytes, config) + cache_bits(config.instruction_cache.bytes, config) +
         cache_bits(config.constant_cache.bytes, config) + l1.mshr_entries * miss_register +
         l1.store_buffer_entries * buffered_line;
}

/// Two bits of state for each word of an L1. The L2 needs one, and keeps the owner in the word's place.
int64_t ownership_bits(const model::Config& config) {
  if (config.memory.protocol != "denovo") return 0;
  return (2 * kByte * config.gpu.sm_count * config.l1.bytes + kByte * config.l2.bytes) / kWord;
}

int64_t queue_bits(const model::Config& config) {
  const int64_t ports = int64_t{2} * (config.gpu.sm_count + config.l2.slices);
  const int64_t requests = config.l2.request_entries + config.l2.mshr_entries + config.l2.writeback_entries;
  const int64_t line = kTag + config.memory.line_bytes * kByte;
  return requests * config.l2.slices * line +
         ports * config.interconnect.queue_entries * config.interconnect.flit_bytes * kByte +
         line * config.dram.channels * config.dram.queue_entries;
}

double area_of(model::RtlBlock block, const model::Config& config) {
  const Synthesis synthesis = synthesize(block, config, "");
  return synthesis.area_um2 * synthesis.design.instances_per_sm * config.gpu.sm_count;
}

}  // namespace

int64_t storage_bits(const model::Config& config) {
  return config.gpu.sm_count * sm_bits(config) + cache_bits(config.l2.bytes, config) +
         ownership_bits(config) + queue_bits(config);
}

HardwareCost hardware_cost(const model::Config& before, const model::Config& after,
                           std::span<const model::RtlBlock> blocks) {
  HardwareCost cost{.storage_bits = storage_bits(after) - storage_bits(before)};
  Lines notes;
  if (after.dram.channels * after.dram.bytes_per_cycle > before.dram.channels * before.dram.bytes_per_cycle)
    notes.emplace_back("more pins");
  if (after.interconnect.flit_bytes > before.interconnect.flit_bytes ||
      after.l2.bytes_per_cycle > before.l2.bytes_per_cycle)
    notes.emplace_back("more wires");
  try {
    for (const model::RtlBlock block : blocks) {
      std::future<double> earlier = std::async(std::launch::async, area_of, block, before);
      const double later = area_of(block, after);
      const double added = later - earlier.get();
      cost.area_um2 = cost.area_um2.value_or(0) + added;
      if (std::abs(added) < kMapperNoise * later)
        notes.push_back(rtl::name_of(block) + " within the mapper's noise");
    }
  } catch (const std::runtime_error& error) {
    cost.area_um2.reset();
    notes.push_back("logic of unknown area: " + join(harmless_lines(error.what()), " "));
  }
  cost.note = join(notes, ", ");
  return cost;
}

}  // namespace heddle::cli
