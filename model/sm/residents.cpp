#include "model/sm/residents.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace heddle::model {

Residents::Residents(uint32_t sm, Chip& chip, Pipeline& pipeline, Scratchpad& scratchpad)
    : sm_(sm), chip_(chip), pipeline_(pipeline), scratchpad_(scratchpad), blocks_(chip.config.sm.max_blocks) {
  for (uint32_t slot = 0; slot < blocks_.size(); ++slot) blocks_[slot].slot = slot;
}

void Residents::admit(KernelRun& run) {
  if (std::ranges::find(tenants_, &run, &Tenant::run) != tenants_.end()) return;
  tenants_.push_back({&run, RangeAllocator(chip_.config.sm.max_warps)});
  pipeline_.begin_launch();
}

Residents::Departure Residents::leave_if_done(const KernelRun& run) {
  const Tenant& tenant = tenant_of(run);
  if (!tenant.exhausted || tenant.blocks > 0) return Departure::kNotYet;
  const Departure departure = tenant.had_blocks ? Departure::kHadBlocks : Departure::kHadNoBlock;
  tenants_.erase(tenants_.begin() + (&tenant - tenants_.data()));
  pipeline_.end_launch();
  return departure;
}

void Residents::place_block(uint32_t block_slot, uint32_t shared_base) {
  blocks_[block_slot].shared_base = shared_base;
  blocks_[block_slot].warps.clear();
}

void Residents::place_warp(uint32_t block_slot, uint32_t warp_slot, Cycle now) {
  ResidentBlock& block = blocks_[block_slot];
  ResidentWarp& warp = *block.warps.emplace_back(&pipeline_.warp(warp_slot));
  if (block.run != nullptr) start_warp(block, warp, now);
}

void Residents::start_block(uint32_t block_slot, KernelRun& run, uint64_t number, Cycle now) {
  ResidentBlock& block = blocks_[block_slot];
  if (chip_.config.l1.shares_scratchpad)
    share_scratchpad(std::max(run.residency.whole_shared_bytes, block.shared_base + run.demand.shared_bytes));
  run.start_block(block.block, number, scratchpad_.at(block.shared_base));
  block.run = &run;
  block.number = number;
  block.start_cycle = now;
  block.block.unstarted_warps = run.demand.warps;
  block.lifetimes.clear();
  for (ResidentWarp* warp : block.warps) start_warp(block, *warp, now);
  if (block.block.unstarted_warps > 0) ++run.metrics().counters[Counter::kPartialBlocks];

  Tenant& tenant = tenant_of(run);
  ++tenant.blocks;
  tenant.had_blocks = true;
  pipeline_.set_sole_run(sole_run());
  run.first_dispatch = std::min(run.first_dispatch, now);
}

void Residents::start_warp(ResidentBlock& block, ResidentWarp& warp, Cycle now) {
  KernelRun& run = *block.run;
  Tenant& tenant = tenant_of(run);
  LaunchProfile& profile = run.result.profile;
  warp.block = &block;
  warp.seat = tenant.seats.allocate(1).value();
  warp.stay = profile.slots.begin_stay(sm_, {warp.warp.slot, block.number, now});
  warp.warp.block = &block.block;
  warp.warp.index_in_block = run.demand.warps - block.block.unstarted_warps--;
  warp.warp.sm = sm_;
  warp.storage.resize(run.code.storage_rows);
  run.start_warp(warp.warp, warp.storage.data(), warp.seat);
  pipeline_.start(warp, run, now);
  profile.peak_warps_per_sm = std::max(profile.peak_warps_per_sm, ++tenant.warps);
}

/// The L1 gives up at once the power of two that a block needs, and takes more only from an SM that has
/// no block, and has had none of the launches that are on it.
void Residents::share_scratchpad(uint32_t needed) {
  const uint32_t carve_out = needed == 0 ? 0 : std::min(std::bit_ceil(needed), chip_.config.scratchpad.bytes);
  const bool empty = std::ranges::all_of(tenants_, [](const Tenant& tenant) { return !tenant.had_blocks; });
  if (carve_out == carve_out_ || (carve_out < carve_out_ && !empty)) return;
  carve_out_ = carve_out;
  pipeline_.lend_scratchpad(chip_.config.scratchpad.bytes - carve_out);
}

bool Residents::retire(ResidentWarp& warp, Cycle now) {
  chip_.progressed = true;
  ResidentBlock& block = *warp.block;
  KernelRun& run = *block.run;
  block.lifetimes.push_back(warp.since - block.start_cycle);
  if (block.lifetimes.size() < run.demand.warps) return false;

  while (!block.warps.empty()) vacate(*block.warps.back(), now);
  run.metrics().resource_use.add_block(block.lifetimes, now + 1 - block.start_cycle, run.demand.shared_bytes);
  ++run.blocks_finished;
  --tenant_of(run).blocks;
  block.run = nullptr;
  pipeline_.set_sole_run(sole_run());
  return true;
}

void Residents::vacate(ResidentWarp& warp, Cycle now) {
  WarpStates::unpark(warp, Stall::kIdle, now + 1);
  if (warp.stay != nullptr) warp.stay->release_cycle = now + 1;
  std::erase(warp.block->warps, &warp);
  Tenant& tenant = tenant_of(*warp.run);
  tenant.seats.release(warp.seat, 1);
  --tenant.warps;
}

KernelRun* Residents::sole_run() const {
  KernelRun* sole = nullptr;
  for (const Tenant& tenant : tenants_) {
    if (tenant.blocks > 0 && std::exchange(sole, tenant.run) != nullptr) return nullptr;
  }
  return sole;
}

void Residents::list_warps(const KernelRun& run, std::vector<const Warp*>& warps) const {
  for (const ResidentBlock& block : blocks_) {
    if (block.run != &run) continue;
    for (const ResidentWarp* warp : block.warps) {
      if (!warp->warp.stack.finished() || warp->uncounted) warps.push_back(&warp->warp);
    }
  }
}

}  // namespace heddle::model
