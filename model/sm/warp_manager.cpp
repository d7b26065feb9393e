#include "model/sm/warp_manager.h"

namespace heddle::model {
namespace {

uint32_t take(RangeAllocator& allocator, uint32_t size) {
  return size == 0 ? 0 : static_cast<uint32_t>(allocator.allocate(size).value());
}

}  // namespace

WarpManager::WarpManager(const sc_core::sc_module_name& name, const Config& config)
    : sc_module(name),
      block_slots_(config.sm.max_blocks),
      warp_slots_(config.sm.max_warps),
      register_rows_(config.sm.registers / config.sm.warp_width),
      shared_bytes_(config.scratchpad.bytes),
      blocks_(config.sm.max_blocks) {}

WarpManager::Outputs WarpManager::step(const Inputs& inputs) {
  if (inputs.release) release(inputs.released_block);

  Outputs outputs;
  if (!placing_ && inputs.offer && fits(inputs.demand)) {
    placing_ = outputs.block_granted = true;
    placing_slot_ = take(block_slots_, 1);
    blocks_[placing_slot_].demand = inputs.demand;
    blocks_[placing_slot_].shared_base = outputs.shared_base =
        take(shared_bytes_, inputs.demand.shared_bytes);
  }
  if (placing_) {
    BlockEntry& block = blocks_[placing_slot_];
    outputs.warp_granted = true;
    outputs.block_slot = placing_slot_;
    outputs.warp_slot = take(warp_slots_, 1);
    outputs.register_base = take(register_rows_, block.demand.rows_per_warp);
    block.warps.push_back({outputs.warp_slot, outputs.register_base});
    outputs.last_warp = block.warps.size() == block.demand.warps;
    placing_ = !outputs.last_warp;
  }
  return outputs;
}

bool WarpManager::fits(const BlockDemand& demand) const {
  return block_slots_.room_for(1) > 0 && warp_slots_.room_for(1) >= demand.warps &&
         register_rows_.room_for(demand.rows_per_warp) >= demand.warps &&
         (demand.shared_bytes == 0 || shared_bytes_.room_for(demand.shared_bytes) > 0);
}

void WarpManager::release(uint32_t block_slot) {
  BlockEntry& block = blocks_[block_slot];
  for (const WarpEntry& warp : block.warps) {
    warp_slots_.release(warp.slot, 1);
    register_rows_.release(warp.register_base, block.demand.rows_per_warp);
  }
  if (block.demand.shared_bytes > 0) shared_bytes_.release(block.shared_base, block.demand.shared_bytes);
  block_slots_.release(block_slot, 1);
  block.warps.clear();
}

}  // namespace heddle::model
